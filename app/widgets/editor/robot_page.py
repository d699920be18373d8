"""Which base the site is for."""

from collections.abc import Collection
from dataclasses import replace

from adapters.ros.profiles import profile_named, profile_names
from adapters.ros.settings import bridge_url
from adapters.site.plausible import MAX_SPEED
from adapters.site.save import SHOWN_LIMITS
from adapters.site.schema import BASE_SIZES_M
from app.widgets.editor.draft import Draft
from app.widgets.editor.form import Form
from app.widgets.plain import plain_label
from core.limits import SIZE_KEYS, BaseLimits
from core.site import Site


class RobotPage(Form):
    def __init__(self, draft: Draft, given: Collection[str]) -> None:
        """`given` are the keys that the file has under `base`."""
        super().__init__(draft)
        self._given = given
        profiles = profile_names()
        self.first_field = self.text("Robot address", lambda: draft.robot.url, self._set_address)
        self.first_field.setPlaceholderText("ws://ROBOT:9090")
        note = (
            "With the address of its rosbridge, the base is a REAL robot. Without, it is simulated."
        )
        self.rows.addRow("", plain_label(note, "muted", wrap=True))
        profile = self.options(
            "Kind of robot",
            lambda: profiles,
            lambda: profiles.index(draft.robot.profile),
            lambda row: self._set_profile(profiles[row]),
        )
        self.enable_if(profile, lambda: bool(draft.robot.url))
        if not self._limits.footprint:
            self._add_limit("Width", "width", " m", BASE_SIZES_M)
            self._add_limit("Length", "length", " m", BASE_SIZES_M)
        self._add_limit("Top speed", "max_speed", " m/s", (0.01, MAX_SPEED))
        draft.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if self.draft.site.floor:
            super().refresh()

    @property
    def _limits(self) -> BaseLimits:
        assert self.draft.site.floor
        return self.draft.site.floor.limits

    def _add_limit(self, label: str, key: str, unit: str, span: tuple[float, float]) -> None:
        def read() -> float:
            """Zero stands for a value that nobody has given, and is out of range otherwise."""
            unknown = self._limits.lacks([key])
            field.setMinimum(0.0 if unknown else span[0])
            asked = self.draft.robot.url and key in SIZE_KEYS
            text = "As the robot says" if asked else "Not given"
            field.setSpecialValueText(text if unknown else "")
            return 0.0 if unknown else float(getattr(self._limits, key))

        def write(value: float) -> None:
            self.draft.set_site(self._with(self._limits.stating(**{key: max(value, span[0])})))

        field = self.number(label, read, write, unit, span, 0.01)

    def _set_address(self, typed: str) -> None:
        """The simulator's default size is not a real robot's, and the simulator needs one."""
        robot, limits = replace(self.draft.robot, url=bridge_url(typed)), self._limits
        if not robot.url:
            limits = limits.stating(**{key: getattr(limits, key) for key in SIZE_KEYS})
        elif not (self.draft.robot.url or limits.footprint):
            given = {*self._given, *profile_named(robot.profile).limits}
            defaults = [k for k in SIZE_KEYS if getattr(limits, k) == getattr(BaseLimits, k)]
            limits = replace(limits, unknown=(*limits.unknown, *sorted({*defaults} - given)))
        self.draft.set_robot(robot, self._with(limits))

    def _set_profile(self, profile: str) -> None:
        """Its size is shown at once, so that what is saved is what was seen."""
        limits = self._limits
        shown = ["max_speed"] if limits.footprint else SHOWN_LIMITS
        limits = limits.stating(
            **{k: v for k, v in profile_named(profile).limits.items() if k in shown}
        )
        self.draft.set_robot(replace(self.draft.robot, profile=profile), self._with(limits))

    def _with(self, limits: BaseLimits) -> Site:
        site = self.draft.site
        assert site.floor
        return replace(site, floor=replace(site.floor, limits=limits))
