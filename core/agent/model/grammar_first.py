"""The grammar takes what it fully understands, at once and for free. A model gets the rest."""

from collections.abc import Callable, Sequence

from core.agent.decider import Call, Data, Decider, Reply, Result, Step, Tool, Usage
from core.agent.model.decider import ModelDecider

_LOOKING = ("get_", "list_", "explain_", "recent_")
_NAMING_A_GOAL = {"place", "x", "routine"}


class GrammarFirst:
    """The model is told of the grammar's turns. The grammar cannot be told of the model's.

    So after one of those it starts afresh: "again" is then beyond it, and goes to the model.
    """

    def __init__(self, new_grammar: Callable[[], Decider], model: ModelDecider) -> None:
        self.grammar = new_grammar()
        self.model = model
        self.model_has_asked = False  # so the next words are its answer
        self.model_has_the_arm = False  # so "left a bit" and "carry on" may be for that
        self._new_grammar = new_grammar

    def begin(self, tools: Sequence[Tool]) -> "SharedTurn":
        return SharedTurn(self, tools)

    def restart_grammar(self) -> None:
        self.grammar = self._new_grammar()


class SharedTurn:
    def __init__(self, deciders: GrammarFirst, tools: Sequence[Tool]) -> None:
        self._deciders = deciders
        self._grammar = deciders.grammar.begin(tools)
        self._model = deciders.model.begin(tools)
        self._with_model, deciders.model_has_asked = deciders.model_has_asked, False
        self._request: str | None = None  # while the grammar has it
        self._calls: list[tuple[Call, Result | None]] = []  # the grammar's, other than looks
        self._waiting: Call | None = None

    async def hear(self, request: str) -> Step:
        self._tell_the_model()
        if self._with_model:
            return self._of_the_model(await self._model.hear(request))
        self._request = request
        return await self._of_the_grammar(await self._grammar.hear(request))

    async def observe(self, result: Result) -> Step:
        if self._with_model:
            return self._of_the_model(await self._model.observe(result))
        if self._waiting:
            self._calls[-1] = (self._waiting, result)
        return await self._of_the_grammar(await self._grammar.observe(result))

    async def review(self, request: str, scene: Data) -> str | None:
        return await (self._model if self._with_model else self._grammar).review(request, scene)

    def conclude(self, said: str) -> Usage:
        self._tell_the_model()
        self._grammar.conclude(said)
        return self._model.conclude(said)

    async def _of_the_grammar(self, step: Step) -> Step:
        has_acted = any(result and not result.error for _, result in self._calls)
        if self._request is not None and not has_acted and self._is_unsure(step):
            request, self._request, self._calls = self._request, None, []
            self._with_model = True
            self._deciders.restart_grammar()
            return await self.hear(request)
        self._waiting = None
        if isinstance(step, Call) and not step.tool.startswith(_LOOKING):
            self._waiting = step
            self._calls.append((step, None))
            self._deciders.model_has_the_arm = False
        return step

    def _is_unsure(self, step: Step) -> bool:
        if isinstance(step, Reply):
            # Where the grammar has to ask or give up, a model may know what a word stands for.
            if not step.understood or step.kind in ("clarify", "cannot"):
                return True
            return step.kind == "noted" and self._deciders.model_has_the_arm
        relative = step.tool == "propose_move" and not _NAMING_A_GOAL & step.arguments.keys()
        return self._deciders.model_has_the_arm and (relative or step.tool == "remember")

    def _of_the_model(self, step: Step) -> Step:
        if isinstance(step, Reply):
            self._deciders.model_has_asked = step.kind == "clarify"
        elif step.tool.startswith("propose_"):
            self._deciders.model_has_the_arm = bool(step.arguments.get("goals"))
        return step

    def _tell_the_model(self) -> None:
        if self._request is not None:
            self._model.adopt(self._request, self._calls)
        self._request, self._calls = None, []
