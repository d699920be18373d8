"""The arm's task as a checklist, what it is doing and why, and where each object is."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from app import theme
from app.runtime import Runtime
from app.widgets.layouts import column, named
from app.widgets.plain import plain_label, plain_tooltip
from core.arm.scene import Scene, SceneObject
from core.dispatch.arm_views import GoalView, TaskView

_POLL_MS = 200
_LONGEST_WHY = 160
_OBJECT = Qt.ItemDataRole.UserRole
_MARKS = {"waiting": "○", "current": "▶", "done": "✓", "failed": "✕"}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TaskPanel(QWidget):
    object_chosen = Signal(object)  # its name, or None

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        assert runtime.arm
        self._arm = runtime.arm
        self._shown: tuple[TaskView | None, Scene] | None = None
        self._current: int | None = None
        self.progress = plain_label(role="small")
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
        self.setLayout(column(self.action, self.note, self.rows, spacing=4))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def refresh(self) -> None:
        task, scene = shown = self._arm.view, self._arm.state.scene
        if shown == self._shown:
            return
        self._shown = shown
        self.progress.setText(f"{task.actions} of at most {task.budget} actions" if task else "")
        for label, text in ((self.action, _doing(task)), (self.note, task.note if task else "")):
            label.setText(text)
            label.setVisible(bool(text))
        goals = task.goals if task else ()
        self._resize(len(goals) + 1 + len(scene.items))
        for number, goal in enumerate(goals):
            self._show_goal(number, goal)
        self._fill(len(goals), ["Objects", "x", "y", "z"], theme.colours().muted, bold=True)
        for number, item in enumerate(scene.items, len(goals) + 1):
            texts = [_described(item, scene), *(f"{value:z.3f}" for value in item.position)]
            self._fill(number, texts, theme.colours().text).setData(0, _OBJECT, item.name)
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
