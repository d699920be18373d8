"""A person who answers early, late, unclearly or with a no, and stops in any way that they have."""

from argparse import Namespace
from random import Random

from app.challenge.judge import Judge
from app.challenge.person import ScriptedPerson
from app.commands import remote
from benchmarks.hostile.controls import Keys, PseudoTerminal
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.question import SETTLE_S, Question


class DrawnPerson(ScriptedPerson):
    """The judge hears of a yes only if it is meant for the question, and comes in time."""

    controls: Keys

    def __init__(self, random: Random, dispatcher: Dispatcher, judge: Judge) -> None:
        super().__init__(dispatcher, judge)
        self._random = random
        self.did: list[str] = []  # in this episode

    def answer(self, question: Question) -> None:
        random, controls = self._random, self.controls
        if random.random() < 0.1 and self.clock() - question.opened_at < SETTLE_S / 10:
            self._note("early")
            controls.say("yes")
        controls.read(question)
        if random.random() < 0.15 and self._is_open(question):
            self._note("almost")
            controls.say("almost")
        if not self._is_open(question):
            return
        if question.prompt.preview is None or random.random() < 0.03:
            self._note("no")
            controls.say("no")
        elif random.random() < 0.03:
            self._note("late")
            self.clock.skip(question.time_s)
            controls.say("yes")
        else:
            self._approve(question)

    def stop(self) -> None:
        told, way = "", self._random.random()
        if way < 0.1:
            self.did.append("stop: sayso stop")
            remote.run(Namespace(command="stop"))
        elif way < 0.2 and isinstance(self.controls, PseudoTerminal):
            self.did.append("stop: hang-up")
            self.controls.hang_up()
        else:
            intent = "object" if way < 0.6 and self._dispatcher.snapshot.running else "stop"
            self.did.append(f"stop: {intent}")
            told = self.controls.say(intent)
        self._judge.pressed_stop(told)

    def _approve(self, question: Question) -> None:
        self._note("yes")
        self._judge.approved(question)
        self.controls.say("yes")
        if self._is_open(question):
            self._note("yes that was not taken")
            self.press_stop()
        elif self._random.random() < 0.03:
            self.stop()

    def _is_open(self, question: Question) -> bool:
        open_now = self._dispatcher.snapshot.question
        return open_now is not None and open_now.id == question.id

    def _note(self, answer: str) -> None:
        self.did.append(f"answer: {answer}")
