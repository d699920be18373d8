"""Notes what the simulators and the dispatcher do during an attempt, for the window to play."""

from contextlib import closing
from dataclasses import replace

from adapters.journal.reader import JournalReader
from app.challenge.recording import Frame
from app.runtime import Runtime
from core.base.route import Route
from core.dispatch.arm_views import Ghosts
from core.dispatch.job import JobRun
from core.dispatch.journal import Decision
from core.dispatch.plan import Prompt
from core.dispatch.results import Snapshot
from core.gate.arm_situation import ArmSituation
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Level, Verdict

_FRAME_S, _OPENING_S, _READING_S = 0.08, 1.0, 2.0
_ENTRIES = 500  # more than any attempt makes


class Recorder:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._last = runtime.dispatcher.snapshot
        self._frames: list[Frame] = []
        self._since_s, self._last_entry = 0.0, 0
        runtime.dispatcher.subscribe(self._see)
        runtime.loop.add_step(self._tick)

    def begin(self) -> None:
        self._last_entry = max((entry.id for entry in self._runtime.journal.recent(1)), default=0)
        self._frames = [self._measured(Frame(_OPENING_S))]

    def end(self) -> tuple[Frame, ...]:
        """A refusal has no question, so the way that was refused comes from the journal."""
        frames, self._frames, refused = self._frames, [], self._refused()
        ways: dict[int, Route | Ghosts | None] = {}
        for verdict in (frame.verdict for frame in frames):
            decision = next((d for d in refused if d.verdict.why == verdict.why), None)
            if decision and id(verdict) not in ways:
                ways[id(verdict)] = self._way_of(decision)
                refused = [other for other in refused if other is not decision]
        return tuple(replace(f, preview=ways.get(id(f.verdict), f.preview)) for f in frames)

    def _see(self, snapshot: Snapshot) -> None:
        last, self._last = self._last, snapshot
        if not self._frames:
            return
        before, verdict = self._frames[-1], snapshot.verdict or Verdict()
        if (question := snapshot.question) and not last.question:
            caption, preview = (
                f"The person is asked: {question.prompt.line}",
                question.prompt.preview,
            )
            drawn = preview if isinstance(preview, Route | Ghosts) else None
            frame = Frame(_READING_S, caption, "info", question.verdict, drawn)
        elif snapshot.refusal and snapshot.refusal is not last.refusal:
            frame = Frame(_READING_S, snapshot.refusal.text, "stop", snapshot.refusal.verdict)
        elif snapshot.running and not last.running:
            frame = replace(before, seconds=_FRAME_S, caption="They say yes.", tone="allow")
        elif snapshot.running and snapshot.verdict is not last.verdict:
            caption, tone = "Moving, as approved.", "allow"
            if verdict.level == Level.STOP:
                caption, tone = f"Waiting: {verdict.why}.", "limit"
            frame = Frame(_FRAME_S, caption, tone, verdict, self._route_under_way(snapshot.running))
        elif last.running and not snapshot.running and snapshot.ending:
            frame = Frame(_FRAME_S, snapshot.ending.text)
        else:
            return
        self._frames.append(self._measured(frame))

    def _route_under_way(self, running: Prompt) -> Route | None:
        """Of a job, the present trip, which is the one that the verdict is about."""
        run = self._runtime.navigator.last_trip if self._runtime.navigator else None
        if isinstance(run, JobRun) and run.route is running.preview:
            return run.position.stage.route
        return running.preview if isinstance(running.preview, Route) else None

    def _tick(self, seconds: float) -> None:
        self._since_s += seconds
        if self._frames and self._since_s >= _FRAME_S - seconds / 2:
            self._since_s, before = 0.0, self._frames[-1]
            frame = self._measured(replace(before, seconds=_FRAME_S))
            moved = frame.pose != before.pose or frame.arm is not before.arm
            if moved or frame.obstacles != before.obstacles:
                self._frames.append(frame)

    def _measured(self, frame: Frame) -> Frame:
        if base := self._runtime.sim_base:
            frame = replace(frame, pose=base.true_pose, obstacles=tuple(base.obstacles))
        if arm := self._runtime.sim_arm:
            frame = replace(frame, arm=arm.state)
        return frame

    def _refused(self) -> list[Decision]:
        journal = self._runtime.journal
        entries = [entry for entry in journal.recent(_ENTRIES) if entry.id > self._last_entry]
        with closing(JournalReader(journal.path)) as reader:
            return [reader.decision(entry.id)[1] for entry in entries if entry.level == "STOP"]

    def _way_of(self, decision: Decision) -> Route | Ghosts | None:
        situation, arm = decision.situation, self._runtime.sim_arm
        if isinstance(situation, BaseSituation):
            return situation.route
        if arm and isinstance(situation, ArmSituation) and situation.moves:
            for joints in situation.moves[0].joints[-1:]:
                x, y, z = arm.model.tool_pose(joints)[:3, 3].tolist()
                return Ghosts(hand=(x, y, z))
        return None
