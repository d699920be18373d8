"""The site's name, and which base it is for."""

from dataclasses import replace

from adapters.ros.profiles import PROFILES
from adapters.ros.settings import bridge_url
from adapters.site.schema import BASE_SIZES_M, MAX_NAME_LENGTH
from app.widgets.editor.draft import Draft
from app.widgets.editor.form import Form
from app.widgets.plain import plain_label


class RobotPage(Form):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        name = self.text("Site name", lambda: draft.site.name, self._rename)
        name.setMaxLength(MAX_NAME_LENGTH)
        self.first_field = name
        if draft.site.floor:
            self._add_base()
        draft.changed.connect(self.refresh)
        self.refresh()

    def _add_base(self) -> None:
        draft, profiles = self.draft, list(PROFILES)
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
        if draft.site.floor and not draft.site.floor.limits.footprint:
            self._add_limit("Width", "width", " m", BASE_SIZES_M)
            self._add_limit("Length", "length", " m", BASE_SIZES_M)
        self._add_limit("Top speed", "max_speed", " m/s", (0.01, 10))

    def _add_limit(self, label: str, key: str, unit: str, span: tuple[float, float]) -> None:
        def read() -> float:
            assert self.draft.site.floor
            limits = self.draft.site.floor.limits
            return 0.0 if limits.lacks([key]) else float(getattr(limits, key))

        field = self.number(label, read, lambda v: self._set_limits({key: v}), unit, span, 0.01)
        if not read():
            field.setMinimum(0.0)
            field.setSpecialValueText("As the robot says")

    def _rename(self, name: str) -> None:
        self.draft.set_site(replace(self.draft.site, name=name or self.draft.site.name))

    def _set_address(self, url: str) -> None:
        self.draft.set_robot(replace(self.draft.robot, url=bridge_url(url)))

    def _set_profile(self, profile: str) -> None:
        """Its size is shown at once, so that what is saved is what was seen."""
        self.draft.set_robot(replace(self.draft.robot, profile=profile))
        limits = PROFILES[profile].limits
        if shown := {k: v for k, v in limits.items() if k in ("width", "length", "max_speed")}:
            self._set_limits(shown)

    def _set_limits(self, values: dict[str, float]) -> None:
        site = self.draft.site
        assert site.floor
        floor = replace(site.floor, limits=site.floor.limits.stating(**values))
        self.draft.set_site(replace(site, floor=floor))
