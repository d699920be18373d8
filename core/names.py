"""How names are compared, suggested and listed."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence


def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    if letters.isascii():
        return letters
    return "".join(c for c in letters if not unicodedata.combining(c))


def name_key(name: str) -> str:
    """The same for names that differ only in case, accents or spacing."""
    return "".join(folded(name).split())


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that follows an unknown name: the closest known one, or else all of them."""
    choices = list(known)
    by_key = {name_key(choice): choice for choice in choices}
    if close := difflib.get_close_matches(name_key(name[:100]), by_key, n=1):
        return f"Did you mean '{by_key[close[0]]}'?"
    return known_names(choices)


def known_names(known: Iterable[str]) -> str:
    return f"Known: {', '.join(known) or 'none'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def the(name: str) -> str:
    """A name as it reads in a sentence: 'the kitchen', but 'room 101' and "Anna's desk"."""
    words = name.split()
    proper = name[:1].isupper() or any(c.isdigit() or c in "'’" for c in name)
    bare = not words or words[0] in ("the", "a", "my", "our", "home") or len(words[-1]) == 1
    return name if proper or bare else f"the {name}"
