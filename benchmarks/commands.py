"""Score a decider on the command suites, each line a fresh conversation in simulation.

python -m benchmarks.commands                      the offline interpreter, on every suite
python -m benchmarks.commands --model anthropic    Claude, with your key: some calls for each line
"""

import argparse
import asyncio
import json
import os
import tempfile
from pathlib import Path

from adapters.models.services import SERVICES, check_service
from adapters.settings import Settings
from adapters.site.load import load_site
from benchmarks import base_commands, table_commands

SUITES = Path(__file__).parent / "suites"
# A suite's name begins with its robot.
_ROBOTS = {
    "base": (base_commands.mark_line, "house.yaml"),
    "arm": (table_commands.mark_line, "table.yaml"),
}


async def score(suite: Path, site: Path | None, settings: Settings, limit: int | None) -> str:
    mark_line, default_site = _ROBOTS[suite.stem.partition("_")[0]]
    lines = [json.loads(line) for line in suite.read_text(encoding="utf-8").splitlines()][:limit]
    right = wrong = 0
    for line in lines:
        site_file = load_site(
            site or (suite.parent / line["site"] if "site" in line else SUITES / default_site)
        )
        mark = await mark_line(line, site_file, settings)
        right += mark.right
        wrong += mark.wrong
        if not mark.right:
            said = " / ".join([*line["before"], line["text"]])
            print(f"  {'WRONG' if mark.wrong else 'miss'}: {said!r}: {line['expect']}")
            print(f"    {mark.detail}", flush=True)
    return f"{suite.stem}: {right} of {len(lines)} right; {wrong} did something else instead"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("suites", nargs="*", type=Path, default=sorted(SUITES.glob("*.jsonl")))
    parser.add_argument("--model", choices=["offline", *SERVICES], default="offline")
    parser.add_argument("--model-id", default="", help='a model\'s id, or "haiku"')
    parser.add_argument("--site", type=Path, help="another site with the same names")
    parser.add_argument("--limit", type=int, help="only the first lines of each suite")
    args = parser.parse_args()
    settings = Settings(decider=args.model, model=args.model_id, grammar_first=False)
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home  # keeps these runs out of the person's own journal
        if args.model != "offline":
            print(check_service(settings)[1])
        for suite in args.suites:
            print(asyncio.run(score(suite, args.site, settings, args.limit)), flush=True)


if __name__ == "__main__":
    main()
