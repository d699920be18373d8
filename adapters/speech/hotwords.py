"""The words that a recogniser is told to expect."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from core.site import Place, Site

CONTROL_WORDS = ("stop", "go", "yes", "no")


def hotwords_for(site: Site) -> tuple[str, ...]:
    """The control words and the site's names. What matters most is first: engines cut the list."""
    places: list[Place] = []
    zones: list[str] = []
    for world in (site.floor, site.table):
        if world:
            places += world.places
            zones += [zone.name for zone in world.zones if not zone.from_mask]
    words = [
        *CONTROL_WORDS,
        *(place.name for place in places),
        *(thing.name for thing in (site.table.objects if site.table else ())),
        *(routine.name for routine in site.routines),
        *(arrangement.name for arrangement in site.arrangements),
        *(alias for place in places for alias in place.aliases),
        *zones,
    ]
    return tuple(dict.fromkeys(words))


def first_that_fit(hotwords: Sequence[str], max_bytes: int) -> Sequence[str]:
    """As many whole entries as fit in `max_bytes`, with one byte between them."""
    totals = accumulate(len(word.encode()) + 1 for word in hotwords)
    return hotwords[: len(list(takewhile(lambda total: total <= max_bytes, totals)))]
