"""English text as the phonemes that a Piper voice was trained on, without eSpeak NG (GPL).

They come from gruut's American dictionary, and are rewritten as eSpeak's British ones. A word
that it lacks is put together from two that it has, or else sounded out.
"""

import re
import sqlite3
from contextlib import closing

from adapters.speech.audio import SpeechError
from adapters.speech.spoken_numbers import numbers_in_words
from core.names import folded


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


# Words that lose their stress in a sentence, and those that the dictionary has otherwise.
_OWN = _table(
    "a=ɐ an=ɐn and=and are=ɑː as=az at=at be=biː but=bˌʌt by=baɪ can=kan for=fɔː from=fɹɒm has=hɐz "
    "have=hav i=aɪ am=ɐm in=ɪn is=ɪz it=ɪt its=ɪts my=maɪ of=ɒv on=ˌɒn or=ɔː that=ðat the=ðə "
    "then=ðˈɛn to=tə was=wɒz will=wɪl with=wɪð you=juː your=jɔː what=wˈɒt "
    "close=klˈəʊz route=ɹˈuːt routes=ɹˈuːts lidar=lˈaɪdɑː sayso=sˈeɪsəʊ"
)
_SYMBOLS = str.maketrans(
    {"%": " percent ", "&": " and ", "+": " plus ", "×": " by ", "’": "'", "…": ".", "·": ","}
    | {"(": ", ", ")": ", ", "ß": "ss", "ø": "o", "Ø": "O", "æ": "ae", "ł": "l", "Ł": "L"}
)
_TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*|[,.;:!?]")
_VOWEL = "[ˈˌ]?[aeiouæɑɒɔəɚɛɜɪʊʌ]"
_BRITISH = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("(?<=[ˈˌ])ɚ", "ɜːɹ"),
        ("ɚ", "əɹ"),
        (f"ɑ(?!ɹ(?!{_VOWEL}))", "ɒ"),
        ("ɔ(?=[fsθŋɡ])", "ɒ"),
        ("(ɑ|ɔ(?!ɪ)|u|(?<=[ˈˌ])i)", r"\1ː"),
        ("oʊ", "əʊ"),
        (f"ɛɹ(?!{_VOWEL})", "eə"),
        (f"(?<![aeɔ])ɪɹ(?!{_VOWEL})", "iə"),
        (f"(?<=[ɪʊ])ɹ(?!{_VOWEL})", "ə"),
        (f"ɹ(?!{_VOWEL})", ""),
        ("æ", "a"),
        ("^ə(?!ʊ)", "ɐ"),
    )
]
_LETTERS = _table(
    "tion=ʃən sch=ʃ tch=tʃ igh=aɪ ch=tʃ sh=ʃ th=θ ph=f ck=k ng=ŋ qu=kw wh=w kh=k zh=ʒ "
    "ee=i ea=i ie=i oo=u ou=aʊ ow=oʊ oa=oʊ ai=eɪ ay=eɪ ei=aɪ ey=eɪ oi=ɔɪ oy=ɔɪ au=ɔ aw=ɔ "
    "ce=sɛ ci=sɪ ya=jæ ye=jɛ yo=joʊ yu=ju "
    "a=æ c=k e=ɛ g=ɡ i=ɪ j=dʒ o=ɑ q=k r=ɹ u=ʊ x=ks y=i"
)
_SPELLING = re.compile("|".join(_LETTERS))
_PREFIXES = _table("un=ʌn re=ɹi de=di en=ɛn")
_FINAL_VOWELS = {"æ": "ə", "ɛ": "ə", "ɪ": "i", "ɑ": "oʊ", "ʊ": "u"}
_SHORTEST_PART, _LONGEST_INITIALS = 3, 4


def can_pronounce(text: str) -> bool:
    """It has no letters of another alphabet."""
    return folded("".join(_TOKEN.findall(text.translate(_SYMBOLS)))).isascii()


def phonemes(text: str) -> str:
    """Words apart, with their punctuation. Letters of another alphabet are left out."""
    tokens = _TOKEN.findall(numbers_in_words(text.translate(_SYMBOLS)))
    with closing(_open_dictionary()) as dictionary:
        sounds = [token if token in ",.;:!?" else _word(token, dictionary) for token in tokens]
    line = re.sub(r" (?=[,.;:!?])", "", " ".join(filter(None, sounds)))
    line = re.sub(r"[,.;:!?]+", lambda marks: marks[0][-1], line).lstrip(",.;:!? ")
    return re.sub(f"\\bðə(?= (ɐ|{_VOWEL}))", "ðɪ", line)


def _open_dictionary() -> sqlite3.Connection:
    try:
        import gruut_lang_en

        path = gruut_lang_en.get_lang_dir() / "lexicon.db"
        return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    except (ImportError, sqlite3.Error) as error:
        raise SpeechError("its dictionary, gruut-lang-en, is not installed") from error


def _word(written: str, dictionary: sqlite3.Connection) -> str:
    word = re.sub("[^a-z']", "", folded(written))
    if word in _OWN and written != "A":  # as in "bay A"
        return _OWN[word]
    sounds = "ˈeɪ" if word == "a" else _american(word, written.isupper(), dictionary)
    for pattern, replacement in _BRITISH:
        sounds = pattern.sub(replacement, sounds)
    return sounds


def _american(word: str, capitals: bool, dictionary: sqlite3.Connection) -> str:
    def known(part: str) -> str:
        query = "SELECT phonemes FROM word_phonemes WHERE word = ? ORDER BY pron_order"
        row = dictionary.execute(query, (part,)).fetchone()
        return re.sub("[ \u0361]", "", row[0]) if row else ""

    if sounds := known(word):
        return sounds
    word = word.replace("'", "")
    if (capitals and len(word) <= _LONGEST_INITIALS) or not re.search("[aeiouy]", word):
        return " ".join("ˈeɪ" if letter == "a" else known(letter) for letter in word)
    if word.endswith("s") and (stem := known(word[:-1])):
        return stem + ("ɪz" if stem[-1] in "szʃʒ" else "s" if stem[-1] in "ptkfθ" else "z")
    if word[:2] in _PREFIXES and (stem := known(word[2:])):
        return _PREFIXES[word[:2]] + stem
    for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        if (first := known(word[:cut])) and (second := known(word[cut:])):
            return first + second.replace("ˈ", "ˌ")
    return _sounded_out(word)


def _sounded_out(word: str) -> str:
    single = re.sub(r"([^aeiou])\1", r"\1", word)
    sounds = _SPELLING.sub(lambda letters: _LETTERS[letters[0]], single)
    sounds = re.sub("(?<![aeoɔ])[æɛɪɑʊ]$", lambda vowel: _FINAL_VOWELS[vowel[0]], sounds)
    return re.sub(_VOWEL, r"ˈ\g<0>", sounds, count=1)
