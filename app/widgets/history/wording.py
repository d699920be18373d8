"""Journal entries in words."""

import json
import math
from datetime import datetime

from adapters.journal.reader import Entry, Run
from core.dispatch.journal import Decision
from core.gate.arm_situation import ArmSituation
from core.gate.base_situation import BaseSituation

_KINDS = {
    "utterance": "Heard",
    "reply": "Reply",
    "tool_call": "Tool",
    "question": "Question",
    "answer": "Answer",
    "outcome": "Outcome",
    "stop": "Stop",
    "notice": "Notice",
}


def kind_label(entry: Entry) -> str:
    return entry.level or _KINDS.get(entry.kind, entry.kind)


def run_label(run: Run) -> str:
    return f"Run {run.id}, {datetime.fromtimestamp(run.started):%Y-%m-%d %H:%M}, {run.site_name}"


def details(entry: Entry, decision: Decision | None) -> str:
    """Every rule that fired with its numbers, and what was measured."""
    when = f"Entry {entry.id}, {datetime.fromtimestamp(entry.time):%Y-%m-%d %H:%M:%S}"
    if decision is None:
        facts = (
            f"{key}: {_shown(value)}" for key, value in entry.data.items() if value is not None
        )
        return "\n".join([entry.text, *facts, when])
    moment = entry.data.get("moment", "decision")
    lines = [f"{entry.level} for the {decision.robot}'s {moment}"]
    for reason in decision.verdict.reasons:
        lines.append(f"Rule {reason.rule}, {reason.level.name}: {reason.text}")
        numbers = reason.numbers | ({} if reason.speed is None else {"speed": reason.speed})
        if numbers:
            lines.append("    " + ", ".join(f"{key} {value:.4g}" for key, value in numbers.items()))
    if not decision.verdict.reasons:
        lines.append("No rule fired.")
    if isinstance(decision.situation, BaseSituation):
        lines += _measured(decision.situation)
    elif isinstance(decision.situation, ArmSituation):
        lines += _arm_facts(decision.situation)
    return "\n".join([*lines, when])


def allowed_step(decision: Decision) -> str | None:
    """What the arm was let do, since one task has many verdicts that are all alike."""
    situation = decision.situation
    if isinstance(situation, ArmSituation) and situation.moves:
        move = situation.moves[0]
        return f"{move.phase.capitalize()}: {move.step.text}"
    return None


def _arm_facts(situation: ArmSituation) -> list[str]:
    steps = dict.fromkeys(move.step.text for move in situation.moves)
    lines = [f"Step: {text}" for text in steps]
    if mandate := situation.mandate:
        objects = ", ".join(mandate.objects) or "nothing"
        lines.append(f"May touch: {objects}; {mandate.actions_left} actions left")
    if situation.moves:
        lines.append(f"Holding: {situation.moves[0].scene.held or 'nothing'}")
    return lines


def _measured(situation: BaseSituation) -> list[str]:
    state, pose, route = situation.state, situation.state.pose, situation.route
    position = (
        f"x {pose.x:.2f} m, y {pose.y:.2f} m (± {state.position_deviation:.2f} m), "
        f"facing {math.degrees(pose.yaw):.0f}°, at {state.speed:.2f} m/s"
    )
    return [
        f"Pose: {_aged(position, state.pose_age_s)}",
        f"Laser: {_aged(f'{len(state.laser)} returns', state.laser_age_s)}",
        f"Battery: {_aged(f'{state.battery_v:.2f} V', state.battery_age_s)}",
        f"Route: {f'{route.length_m:.1f} m' if route and route.legs else 'none'}",
    ]


def _aged(reading: str, age_s: float) -> str:
    return f"{reading}, {age_s:.2f} s old" if math.isfinite(age_s) else "never received"


def _shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
