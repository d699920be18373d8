"""Names that differ, but that a person could not tell apart in a question."""

import re
import unicodedata

from core.names import name_key

_AS_LATIN = str.maketrans(
    "АВЕКМНОРСТУХЅІЈԚԜӀаеорсухѕіјԁһԛԝӏѵкмтпΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυχγɑ0I1",
    "ABEKMHOPCTYXSlJQWlaeopcyxsijdhqwlvkmtnABEZHlKMNOPTYXaikvopuxyaOll",
)
_LATIN_VARIANT = re.compile(
    r"LATIN (?:\w+ )?LETTER (?:SMALL CAPITAL |DOTLESS |SCRIPT )?(\w)(?: WITH .*)?"
)
_ARTICLE = re.compile(r"^the\s+", re.IGNORECASE)  # a question adds one to most names
_FAINT = re.compile(r"[_'’ʼ\u115f\u1160]|(?<!\d)-|-(?!\d)")  # 1-12 is not 11-2


def look_alike(one: str, other: str) -> bool:
    # Capitals resemble other letters than small ones do, so both spellings are compared.
    return _shape(one) == _shape(other) or _shape(one.lower()) == _shape(other.lower())


def mixes_alphabets(name: str) -> bool:
    """Within a word. Scripts without capitals, such as Japanese, mix as a matter of course."""
    for word in re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKD", name)):
        cased = [letter for letter in word if letter.lower() != letter.upper()]
        if len({unicodedata.name(letter, "?").split()[0] for letter in cased}) > 1:
            return True
    return False


def _shape(name: str) -> str:
    letters = _FAINT.sub("", unicodedata.normalize("NFKD", name)).translate(_AS_LATIN)
    return name_key(_ARTICLE.sub("", "".join(map(_plain, letters))))


def _plain(letter: str) -> str:
    variant = _LATIN_VARIANT.fullmatch(unicodedata.name(letter, ""))
    return variant[1] if variant else letter
