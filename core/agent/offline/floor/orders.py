"""One clause that gives an order: a verb, if any, and its phrases, each led by a preposition."""

import math
import re
from dataclasses import replace

from core.agent.offline.floor import lexicon
from core.agent.offline.floor.names import Mention
from core.agent.offline.floor.nudges import read_nudges
from core.agent.offline.floor.sentence import Sentence, tag_of
from core.agent.offline.floor.steps import (
    Again,
    Back,
    Command,
    Nudge,
    Pause,
    Resume,
    Step,
    Visit,
)
from core.text.words import Words, spoken, vocabulary

_SAME_SPOT_M = 4.0
_ROLES = {
    "to": lexicon.TO,
    "at": lexicon.AT,
    "via": lexicon.VIA,
    "from": lexicon.FROM,
    "round": lexicon.ROUND,
    "for": lexicon.FOR,
}
_FETCHING = vocabulary("take bring deliver carry transport")
_PART_OF_THE_WAY = vocabulary("halfway half partway part almost nearly")
_LIGHT = vocabulary("move trip goal journey detour drive ride walk wander convenience")
_THERE = vocabulary("there here it")
_MODIFIERS = vocabulary("back right next first second third last little further")
_COORDINATES = vocabulary("coordinates coordinate coords position pose map")
_TRIP = r"(trip|journey|route|job|task|errand|way|move|drive|rest|driving|going|moving|course)"
RESUME = re.compile(
    r"(go ahead|(go |get )?back to (it|work|REST)|on you go|(go |the |do the )?REST"
    rf"|(carry on|continue|resume|proceed|go on|press on|keep( on)?(?= going| driving| moving)|REST"
    rf"|get (going|moving) again|(finish|complete)( off| up)?|do(?= the rest))"
    rf"( (on|with|of|the|that|it|this|last|previous|REST|{_TRIP}))*)( (now|then|again))*"
)
_BACK = re.compile(
    r"(((go|come|head|drive|get|move|travel|navigate|run|roll|take me|return)"
    r"( (on|right|straight))? )?back|return)( (START|again|now|here|to me|you go|back))*"
)
_AGAIN = re.compile(r"((do|try) (that|it|the same)( trip)? |try |same |go )?(again|once more)")
_STAY = re.compile(
    r"(wait|stay|stop|park|remain|stand by|hold|sit|idle|pause|halt|hang (out|around))"
    r"( (there|here|put|for|me|us|BIT|still|tight|position|up|yourself|instructions|further))*"
)
_PAUSE = re.compile(r"(wait|stay|pause|hold|stop)( (there|here|for|about))* (TIME\d+)")
_AVOID = re.compile(
    r"(avoid|avoiding|mind|minding|watch|watching|look out|beware|(keep|stay|steer)(ing)? (clear"
    r"|away|off|out|to|left|right)|(take|taking|use|using) the (\w+ )*(way|route|path)"
    r"(?!.* to ))\b.*"
)
NOWHERE = Mention("")


class OrderReader:
    def __init__(self, sentence: Sentence, topic: Mention | None) -> None:
        self._sentence = sentence
        self.topic = topic  # the place that "there" means

    def read(self, words: Words) -> Command:
        slow = "SLOW" in words
        words = tuple(word for word in words if word not in ("SLOW", "EARLY"))
        verb = words[0] if words and words[0] in lexicon.VERBS else ""
        command = Command(slow=slow, verb=bool(verb))
        line = spoken(words)
        if steps := self._set_phrase(words, line):
            command.steps, command.verb = steps, True
        elif {"if", "whether"} & set(words):
            command.chores.append(self._sentence.heard(words))
            self._talk_of(words)
        elif _AVOID.fullmatch(line) or (slow and words[:1] in (("of",), ("with",), ("around",))):
            command.details.append(self._sentence.heard(words))
        elif words and not _STAY.fullmatch(line):
            self._read_motion(verb, words, command)
        return command

    def _set_phrase(self, words: Words, line: str) -> list[Step]:
        if RESUME.fullmatch(line):
            return [Resume()]
        if _BACK.fullmatch(line) or "START" in words:
            return [Back()]
        if _AGAIN.fullmatch(line):
            return [Again()]
        if pause := _PAUSE.fullmatch(line):
            return [Pause(self._sentence.numbers[pause[4]])]
        if "CHARGE" in words and set(words) <= lexicon.PARTICLES | lexicon.GO | {"CHARGE", "there"}:
            return [Visit(Mention("charger", self._sentence.gazetteer.chargers, sure=True))]
        return []

    def _read_motion(self, verb: str, words: Words, command: Command) -> None:
        tags = set(map(tag_of, words))
        placed = bool(tags & {"NAME", "POINT"})
        nudges, spare = read_nudges(words, self._sentence)
        measured = "LENGTH" in tags and bool(set(words) & lexicon.DIRECTIONS)
        if nudges and (not spare or (measured and (verb or placed) and "to" not in words)):
            command.steps += nudges
            command.details += [self._sentence.heard(spare)] if spare else []
        elif verb in lexicon.TURN and not (verb == "swing" and placed):
            self._read_facing(words, command)
        else:
            self._read_phrases(verb, words, command)

    def _read_facing(self, words: Words, command: Command) -> None:
        names = [word for word in words if tag_of(word) == "NAME"]
        if len(names) == 1 and not set(words) & (lexicon.LEFT | lexicon.RIGHT):
            command.steps.append(Visit(self._sentence.mentions[names[0]], facing=True))
        elif set(words) & (lexicon.LEFT | lexicon.RIGHT):
            self._read_phrases("go", words, command)  # "turn left into the hall", "at the sofa"
            command.details += [self._sentence.heard(words)] * ("at" in words)
        else:
            command.chores.append(self._sentence.heard(words))

    def _read_phrases(self, verb: str, words: Words, command: Command) -> None:
        heard = self._sentence.heard
        goals: list[Step] = []
        vias: list[Step] = []
        (_, _, subject), *phrases = _phrases(words[bool(verb) :])
        thing = _telling(subject)
        if thing[:1] and thing[0] in lexicon.VISIT | lexicon.STAND and verb in lexicon.GO:
            verb, thing = thing[0], thing[1:]  # "go check the kitchen", "come find me"
        thing = () if set(thing) <= _LIGHT | {"left"} else thing
        aimed = any(role == "to" and _telling(noun) for role, _, noun in phrases)
        if self._is_place(thing) and not (aimed and verb in lexicon.TAKE):
            if verb not in lexicon.LEAVE:
                goals = self._goals(thing)
        elif thing and not (aimed and verb):
            self._read_stray(verb, words, thing, command)
            return
        elif any(tag_of(word) == "LENGTH" or word in _PART_OF_THE_WAY for word in thing):
            command.doubt = "I can only go all the way to a place."
        elif thing and verb not in lexicon.TAKE:
            command.details.append(heard(subject))
        for role, preposition, noun in phrases:
            thing = _telling(noun)
            if set(thing) <= _LIGHT:
                continue
            known = self._is_place(thing)
            fetched = role == "from" and verb in _FETCHING and aimed
            if known and (role == "via" or fetched):
                vias += self._goals(thing)
            elif preposition == "between" and not goals and not aimed:
                goals += self._goals(thing)
                command.doubt = "I can go to places, not between them."
            elif role in ("via", "round") or (role == "at" and aimed and not goals):
                command.details.append(f"{preposition} {heard(noun)}")
            elif goals and role in ("to", "for") and not (role == "to" and known):
                break  # the purpose: "to get a drink"
            elif goals and role == "at":
                goals[-1] = self._located(goals[-1], thing)
            elif role != "from" and (verb or role == "to"):
                goals += self._goals(thing)
        command.steps += vias + goals
        if not command.steps and not command.details:
            if verb:
                to_me = {"me", "us"} & set(words) and verb in (
                    "find",
                    "meet",
                    "join",
                    "come",
                    "see",
                )
                command.steps.append(Visit((self.topic if to_me else None) or NOWHERE))
            elif _telling(words):
                command.details.append(heard(words))

    def _read_stray(self, verb: str, words: Words, thing: Words, command: Command) -> None:
        """The clause has an object that is no known place, and no "to"."""
        places = any(tag_of(word) == "NAME" for word in words)
        chore = bool({words[0], thing[0]} & lexicon.CHORES) or (verb == "come" and places)
        if not chore and verb in lexicon.GO and set(words) & {"down", "up", "straight", "out"}:
            command.details.append(self._sentence.heard(words))
        elif verb in lexicon.LEAVE:
            command.steps.append(Visit(NOWHERE))
        elif chore or (verb and verb not in lexicon.GO and places and thing[0][:4] != "NAME"):
            command.chores.append(self._sentence.heard(words))
            self._talk_of(words)
        elif verb in lexicon.GO | {"visit"} or (verb and tag_of(thing[0]) == "NAME"):
            command.steps += self._goals(thing)
        else:
            (command.chores if verb else command.details).append(self._sentence.heard(words))

    def _talk_of(self, words: Words) -> None:
        for word in words:
            self.topic = self._sentence.mentions.get(word, self.topic)

    def _is_place(self, thing: Words) -> bool:
        core = [word for word in thing if word not in lexicon.TRIMMINGS | _COORDINATES]
        tagged = all(tag_of(word) in ("NAME", "POINT") for word in core)
        return bool(core) and (tagged or (len(core) == 1 and core[0] in _THERE))

    def _goals(self, thing: Words) -> list[Step]:
        sentence = self._sentence
        if not self._is_place(thing):
            guess = sentence.gazetteer.guess(tuple(sentence.heard(thing).split()))
            inside = [n for w in thing if tag_of(w) == "NAME" for n in sentence.mentions[w].names]
            return [
                Visit(Mention(guess.heard, tuple(inside)) if inside and not guess.sure else guess)
            ]
        if points := [sentence.points[w] for w in thing if w in sentence.points]:
            return list(points)
        mentions = [sentence.mentions[word] for word in thing if word in sentence.mentions]
        if len(mentions) == 2 and _side_by_side(*mentions):
            del mentions[0]  # "the bedroom wardrobe"
        self.topic = mentions[-1] if mentions else self.topic
        return [Visit(mention) for mention in mentions or [self.topic or NOWHERE]]

    def _located(self, goal: Step, thing: Words) -> Step:
        """ "The sofa in the lounge": where the sofa is unknown, the lounge is worth suggesting."""
        unknown = isinstance(goal, Visit) and not goal.mention.sure
        around = [n for w in thing if tag_of(w) == "NAME" for n in self._sentence.mentions[w].names]
        if isinstance(goal, Visit) and unknown and around:
            return Visit(replace(goal.mention, names=tuple(around)))
        return goal


def _side_by_side(first: Mention, second: Mention) -> bool:
    here, there = first.names[0].point, second.names[0].point
    return bool(here and there and math.dist(here, there) < _SAME_SPOT_M)


def _phrases(words: Words) -> list[tuple[str, str, Words]]:
    """Each preposition's role, itself and the words after it. First comes the verb's own object."""
    phrases: list[tuple[str, str, Words]] = [("", "", ())]
    at = 0
    while at < len(words):
        length, role = max((each.length_at(words, at), role) for role, each in _ROLES.items())
        if length:
            phrases.append((role, spoken(words[at : at + length]), ()))
        else:
            role, preposition, noun = phrases.pop()
            phrases.append((role, preposition, (*noun, words[at])))
        at += length or 1
    return phrases


def _telling(words: Words) -> Words:
    """Without particles, but for those that tell a thing apart: "the back door"."""
    return tuple(
        word
        for before, word, after in zip(("", *words), words, (*words[1:], "the"), strict=False)
        if (word not in lexicon.PARTICLES and word != "BIT")
        or (before == "the" and word in _MODIFIERS and after not in lexicon.PARTICLES)
    )


def is_vague(step: Step) -> bool:
    return step == Visit(NOWHERE) or (isinstance(step, Nudge) and step.size is None)
