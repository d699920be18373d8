"""Commands worth trying, in a site's own names."""

import shapely

from core.agent.offline.table.examples import table_examples
from core.names import the
from core.site import Floor, Site


def example_commands(site: Site) -> list[str]:
    """With both robots, the first few cover both."""
    base = _floor_examples(site.floor) if site.floor else []
    base[1:1] = [f"Do {the(routine.name)}" for routine in site.routines[-1:]]
    arm = table_examples(site.table) if site.table else []
    return [*base[:2], *arm[:2], *base[2:], *arm[2:]]


def _floor_examples(floor: Floor) -> list[str]:
    forbidden = [zone.area for zone in floor.zones if zone.forbidden]
    allowed: list[str] = []
    barred: list[str] = []
    for place in sorted(floor.places, key=lambda place: place.charger):
        inside = shapely.intersects_xy(forbidden, place.x, place.y).any() if forbidden else False
        (barred if inside else allowed).append(the(place.name))
    trips = [f"Go to {name}" for name in allowed[:1] + barred[:1]]
    if len(allowed) > 2:
        trips.append(f"Go slowly to {allowed[1]}, then {allowed[2]}")
    return [
        *trips,
        "Forward half a metre",
        "Turn around",
        "Where are you?",
        "How is the battery?",
        "Why did you stop?",
        "Remember this spot as the lookout",
    ]
