"""The base's job and the arm's task as one checklist, the reminders, and where each object is."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget

from app import theme
from app.runtime import Runtime
from app.widgets.layouts import column, named
from app.widgets.plain import plain_label, plain_tooltip
from core.arm.scene import Scene, SceneObject
from core.dispatch.arm_views import GoalView, TaskView
from core.dispatch.job_view import JobView
from core.dispatch.plan import Prompt
from core.dispatch.reminders import Reminder
from core.dispatch.results import Snapshot

_POLL_MS = 200
_LONGEST_WHY = 160
_NO_JOB = "A job, such as a patrol, shows here as a checklist."
_OBJECT = Qt.ItemDataRole.UserRole
_MARKS = {"waiting": "○", "current": "▶", "done": "✓", "failed": "✕"}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Contents(NamedTuple):
    job: JobView | None
    task: TaskView | None
    goals: tuple[GoalView, ...]
    reminders: tuple[Reminder, ...]
    scene: Scene | None

    @property
    def under_way(self) -> bool:
        return any(part and not part.ending for part in (self.job, self.task))


class TaskPanel(QWidget):
    object_chosen = Signal(object)  # its name, or None
    began = Signal()  # a job or a task

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self._runtime = runtime
        self._approved: Prompt | None = None  # by the last yes
        self._running: Prompt | None = None  # the part of it that was last under way
        self._shown: _Contents | None = None
        self._current: int | None = None
        self.progress = plain_label(role="small")
        self.meter = named(QProgressBar(maximum=100, textVisible=False), "Progress of the job")
        self.meter.setProperty("role", "meter")
        self.action = plain_label(wrap=True)
        self.note = plain_label(wrap=True, tone="limit")
        self.rows = named(QTreeWidget(columnCount=4), "Checklist and objects")
        self.rows.setObjectName("checklist")
        self.rows.setHeaderHidden(True)
        self.rows.setRootIsDecorated(False)
        self.rows.setUniformRowHeights(True)
        self.rows.setMinimumHeight(40)
        self.rows.header().setStretchLastSection(False)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows.currentItemChanged.connect(self._choose)
        self.setLayout(column(self.meter, self.action, self.note, self.rows, spacing=4))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if (running := snapshot.running) and running is not self._running:
            if not (self._approved and running is self._approved.then):
                self._approved = running
            self._running = running

    def refresh(self) -> None:
        before, self._shown = self._shown, (shown := self._contents())
        if shown == before:
            return
        job, task, goals, reminders, scene = shown
        if shown.under_way and before and not before.under_way:
            self.began.emit()
        self._show_progress(job, task)
        if not (goals or scene):
            self.action.setText(_NO_JOB)
            self.action.show()
        colours, items = theme.colours(), scene.items if scene else ()
        self._resize(len(goals) + len(reminders) + (scene is not None) + len(items))
        for number, goal in enumerate(goals):
            self._show_goal(number, goal)
        for number, reminder in enumerate(reminders, len(goals)):
            self._fill(number, [f"Reminder: {reminder.text}", "", "", ""], colours.muted)
        if scene:
            heading = len(goals) + len(reminders)
            self._fill(heading, ["Objects", "x", "y", "z"], colours.muted, bold=True)
            for number, item in enumerate(items, heading + 1):
                texts = [_described(item, scene), *(f"{value:z.3f}" for value in item.position)]
                self._fill(number, texts, colours.text).setData(0, _OBJECT, item.name)
        current = next((n for n, goal in enumerate(goals) if goal.state == "current"), None)
        if current != self._current:
            self._current = current
            self.rows.scrollTo(self.rows.model().index(current or 0, 0))

    def shutdown(self) -> None:
        self._timer.stop()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._shown = None
            for number in (1, 2, 3):
                self.rows.setColumnWidth(
                    number, self.fontMetrics().horizontalAdvance("-0.0000") + 8
                )

    def _contents(self) -> _Contents:
        """Of the last yes alone: each robot also remembers what it did on earlier ones."""
        navigator, arm = self._runtime.navigator, self._runtime.arm
        approved, running = self._approved, self._running
        run = navigator.last_trip if navigator else None
        is_this_run = approved and run and run.route is approved.preview
        job = navigator.job if navigator and is_this_run else None
        task = arm.view if arm and running and running.robot == "arm" else None
        goals = (*(job.steps if job else ()), *(task.goals if task else ()))
        if job and approved and approved.then and running is approved:
            given_up = job.ending is not None and job.ending.outcome != "done"
            goals += (
                GoalView(approved.then.title.rstrip("?"), "failed" if given_up else "waiting"),
            )
        scene = arm.state.scene if arm else None
        return _Contents(job, task, goals, self._runtime.reminders.waiting, scene)

    def _show_progress(self, job: JobView | None, task: TaskView | None) -> None:
        job = None if task else job
        self.meter.setVisible(job is not None)
        if job:
            self.meter.setValue(percent := int(100 * job.share_done))
            progress, doing = f"{percent}% done", job.summary
        else:
            progress = f"{task.actions} of at most {task.budget} actions" if task else ""
            doing = _doing(task)
        self.progress.setText(progress)
        for label, text in ((self.action, doing), (self.note, task.note if task else "")):
            label.setText(text)
            label.setVisible(bool(text))

    def _show_goal(self, number: int, goal: GoalView) -> None:
        colours = theme.colours()
        tones = {"current": colours.info, "done": colours.allow, "failed": colours.stop}
        texts = [f"{_MARKS[goal.state]}  {goal.text}", "", "", ""]
        row = self._fill(
            number, texts, tones.get(goal.state, colours.text), goal.state == "current"
        )
        row.setData(0, Qt.ItemDataRole.AccessibleTextRole, f"{goal.text}: {goal.state}")

    def _resize(self, count: int) -> None:
        """Rows are reused, so that the keyboard keeps its place while things move."""
        while self.rows.topLevelItemCount() > count:
            self.rows.takeTopLevelItem(count)
        while self.rows.topLevelItemCount() < count:
            row = QTreeWidgetItem(self.rows)
            for number in (1, 2, 3):
                row.setTextAlignment(number, _RIGHT)

    def _fill(
        self, number: int, texts: list[str], colour: str, bold: bool = False
    ) -> QTreeWidgetItem:
        row = self.rows.topLevelItem(number)
        assert row
        font = QFont()
        font.setBold(bold)
        for cell, text in enumerate(texts):
            row.setText(cell, text)
            row.setForeground(cell, QColor(colour))
        row.setFont(0, font)
        row.setToolTip(0, plain_tooltip(texts[0]))
        row.setData(0, _OBJECT, None)
        row.setData(0, Qt.ItemDataRole.AccessibleTextRole, " ".join(texts))
        if row.isFirstColumnSpanned() == bool(texts[1]):
            row.setFirstColumnSpanned(not texts[1])
        return row

    def _choose(self, row: QTreeWidgetItem | None) -> None:
        self.object_chosen.emit(row.data(0, _OBJECT) if row else None)


def _doing(task: TaskView | None) -> str:
    if task is None or task.ending or not task.action:
        return ""
    why = " ".join(task.why.split())
    why = f"{why[:_LONGEST_WHY]}…" if len(why) > _LONGEST_WHY else why
    return f"Now: {task.action}\nWhy: {why}" if why else f"Now: {task.action}"


def _described(item: SceneObject, scene: Scene) -> str:
    if item.name == scene.held:
        return f"{item.name} (held)"
    if item.off_table:
        return f"{item.name} (off the table)"
    return f"{item.name} (fallen)" if item.fallen else item.name
