"""Takes the steps of an approved task that need no judgement, and leaves failures to the model."""

from core.agent.decider import Call, Result


class RoutineSteps:
    def __init__(self) -> None:
        self._taken: list[str] = []  # since the model was last called
        self._suggested_end = False

    def after(self, result: Result) -> Call | None:
        """The step that follows, or None if the model has to see this result."""
        data, ended = result.data, self._suggested_end
        self._suggested_end = False
        if data.get("status") == "started" and data.get("task"):
            return Call("finish_task", {"task": data["task"]})  # which names the first step
        step = data.get("next")
        if not step or step["tool"] == "propose_task" or ended or data.get("status", "ok") != "ok":
            return None
        self._suggested_end = step["tool"] == "finish_task"
        if "status" in data:
            self._taken.append(data["text"])
        return Call(step["tool"], step["arguments"])

    def for_the_model(self, result: Result) -> Result:
        """The result, with the steps that went well before it."""
        taken, self._taken = self._taken, []
        return Result({"earlier_steps": taken, **result.data}, result.error) if taken else result
