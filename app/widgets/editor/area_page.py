"""One tab of the editor: the list of things, their plan, and the form of the chosen one."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from app.widgets.editor import edits
from app.widgets.editor.areas import Area
from app.widgets.editor.draft import Draft
from app.widgets.editor.edits import Choice, Group
from app.widgets.editor.form import button
from app.widgets.editor.plan_view import PlanView
from app.widgets.editor.routine_form import RoutineForm
from app.widgets.editor.thing_forms import ObjectForm, PlaceForm, ThingForm, ZoneForm
from app.widgets.layouts import column, holder
from app.widgets.plain import plain_label
from core.site import Arrangement, Routine

_FORMS: dict[str, type[ThingForm]] = {
    "place": PlaceForm,
    "zone": ZoneForm,
    "object": ObjectForm,
    "routine": RoutineForm,
    "arrangement": ThingForm,
}
_ADD_TEXTS = {
    "place": "Add &place",
    "zone": "Add &zone",
    "routine": "Add &routine",
    "object": "Add &object",
    "arrangement": "Add &arrangement",
}


class AreaPage(QWidget):
    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__()
        self._draft, self._area = draft, area
        self._listed: list[list[str]] = []
        self.add_buttons = {
            group: button(_ADD_TEXTS[group.noun], partial(self._add, group))
            for group in area.groups
        }
        self.delete_button = button("&Delete", draft.delete)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName(f"Things on the {area.title.lower()}")
        self.view = PlanView(draft, area)
        self.forms = {group: _FORMS[group.noun](draft, area) for group in area.groups}
        self._hint = plain_label(self.view.hint, "muted", wrap=True)
        self._nothing = plain_label("Add something, or choose it in the list.", "muted", wrap=True)
        self._lay_out()
        self.tree.currentItemChanged.connect(self._choose_listed)
        self.tree.itemActivated.connect(self._edit_name)
        self.view.hint_changed.connect(self._hint.setText)
        self.view.added.connect(self._edit_name)
        draft.changed.connect(self._refresh)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Gets the keys that the list, the plan and the fields had no use for."""
        deleting = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if deleting and self._choice and (self.tree.hasFocus() or self.view.hasFocus()):
            if self._choice.corner is None:
                self._draft.delete()
            else:
                self._draft.remove_corner()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.view.hasFocus():
            self._edit_name()
        else:
            event.ignore()

    def add_tool(self, tool: QWidget) -> None:
        """Before Delete, in the row and in the order of the Tab key."""
        self._tools.insertWidget(len(self.add_buttons), tool)
        self.setTabOrder([*self.add_buttons.values()][-1], tool)

    def add(self, group: Group, thing: edits.Thing) -> bool:
        self.view.begin_adding(None)
        if added := self._draft.add(group, thing):
            self._edit_name()
        return added

    @property
    def _choice(self) -> Choice | None:
        choice = self._draft.choice
        return choice if choice and choice.group in self._area.groups else None

    def _lay_out(self) -> None:
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(self.fontMetrics().height() // 2)
        # Two lines whatever it says, or the plan would jump under a dragging mouse.
        self._hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._tools = tools = QHBoxLayout()
        for each in (*self.add_buttons.values(), self.delete_button):
            tools.addWidget(each)
        tools.addStretch()
        fields = holder(column(self._nothing, *self.forms.values(), None))
        side = QScrollArea(widgetResizable=True)
        side.setFrameShape(QFrame.Shape.NoFrame)
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side.setWidget(fields)
        split = QSplitter(childrenCollapsible=False, handleWidth=12)
        for pane in (self.tree, self.view, side):
            split.addWidget(pane)
        split.setStretchFactor(1, 1)
        em = self.fontMetrics().height()
        split.setSizes([10 * em, 30 * em, 16 * em])
        layout = QVBoxLayout(self)
        layout.addLayout(tools)
        layout.addWidget(self._hint)
        layout.addWidget(split, 1)

    def _add(self, group: Group) -> None:
        site = self._draft.site
        name = edits.fresh_name(site, group)
        if group is edits.ROUTINES:
            thing: edits.Thing = Routine(name, (edits.PLACES.of(site)[0].name,))
        elif group is edits.ARRANGEMENTS:
            thing = Arrangement(name, edits.OBJECTS.of(site))
        else:
            self.view.begin_adding(None if self.view.adding is group else group)
            return
        self.add(group, thing)

    def _edit_name(self) -> None:
        if choice := self._choice:
            self.forms[choice.group].name.setFocus()
            self.forms[choice.group].name.selectAll()

    def _choose_listed(self, item: QTreeWidgetItem | None) -> None:
        if item and (heading := item.parent()):
            group = self._area.groups[self.tree.indexOfTopLevelItem(heading)]
            choice = Choice(group, heading.indexOfChild(item))
            self._draft.choose(choice)
            for point in edits.points_of(self._draft.site, choice)[:1]:
                self.view.reveal(point)

    def _refresh(self) -> None:
        site, choice = self._draft.site, self._choice
        if not self._area.is_in(site):
            return
        with QSignalBlocker(self.tree):
            self._list_things()
            if choice:
                row = self._area.groups.index(choice.group)
                self.tree.setCurrentItem(self._item(row, choice.index))
            else:
                self.tree.selectionModel().clear()
        self._nothing.setVisible(choice is None)
        for owner, form in self.forms.items():
            if shown := choice is not None and choice.group is owner:
                form.refresh()
            form.setVisible(shown)
        self.delete_button.setEnabled(choice is not None)
        for made, of in ((edits.ROUTINES, edits.PLACES), (edits.ARRANGEMENTS, edits.OBJECTS)):
            if made in self.add_buttons:
                self.add_buttons[made].setEnabled(bool(of.of(site)))

    def _list_things(self) -> None:
        names = [
            [thing.name for thing in group.of(self._draft.site)] for group in self._area.groups
        ]
        if list(map(len, names)) != list(map(len, self._listed)):
            self.tree.clear()
            for group, members in zip(self._area.groups, names, strict=True):
                heading = QTreeWidgetItem(self.tree, [f"{group.noun.capitalize()}s"])
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
                font = heading.font(0)
                font.setBold(True)
                heading.setFont(0, font)
                heading.addChildren([QTreeWidgetItem([name]) for name in members])
            self.tree.expandAll()
        elif names != self._listed:
            # In place: a rename can end with a click on one of these very items.
            for row, members in enumerate(names):
                for index, name in enumerate(members):
                    self._item(row, index).setText(0, name)
        self._listed = names

    def _item(self, row: int, index: int) -> QTreeWidgetItem:
        model = self.tree.model()
        return self.tree.itemFromIndex(model.index(index, 0, model.index(row, 0)))
