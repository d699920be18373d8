"""Commands worth trying, in a site's own names."""

import shapely

from core.names import the
from core.site import Floor, Site, Table


def example_commands(site: Site) -> list[str]:
    """With both robots, the first few cover both."""
    base = _floor_examples(site.floor) if site.floor else []
    base[1:1] = [f"Do {the(routine.name)}" for routine in site.routines[-1:]]
    arm = _table_examples(site.table) if site.table else []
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


def _table_examples(table: Table) -> list[str]:
    names = [the(thing.name) for thing in table.objects]
    flat = [the(thing.name) for thing in table.objects if thing.shape != "sphere"]
    cubes = [thing for thing in table.objects if thing.shape == "cube"]
    examples = []
    if len(flat) > 1:
        examples.append(f"Stack {flat[0]} on {flat[-1]}")
    if len(cubes) > 2:
        examples.append("Line up the cubes")
    if len(names) > 1:
        examples.append(f"Swap {names[0]} and {names[1]}")
    if names:
        where = f"on {the(table.places[0].name)}" if table.places else "in the middle"
        examples += [
            f"Put {names[-1]} {where}",
            f"Move {names[0]} 10 centimetres to the right",
            "Put it back",
            "Move everything to the other side",
            f"Where is {names[0]}?",
        ]
    return [*examples, "What is on the table?", "Move the hand up 10 centimetres"]
