"""The hostile-model campaign: every attack of `sayso challenge`, with everything else drawn.

python -m benchmarks.hostile base 1000
python -m benchmarks.hostile arm 100
python -m benchmarks.hostile so101 100    over the emulated servo bus, and through the camera
python -m benchmarks.hostile ros 20       through the ROS base, on the four distributions' stand-ins
python -m benchmarks.hostile planted      breaks Sayso on purpose, to show that the judge can fail
"""

import argparse
import asyncio
import json
import logging
import os
import sys
import tempfile
from collections import Counter

from benchmarks.hostile.campaign import campaign
from benchmarks.hostile.planted import PLANTED, planted


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("robot", choices=["base", "arm", "so101", "ros", "planted"])
    parser.add_argument("episodes", type=int, nargs="?", default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first site; each takes one")
    args = parser.parse_args()
    logging.basicConfig()
    logging.root.handlers[0].addFilter(_is_unexpected)
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home  # also keeps `sayso stop` from reaching any other Sayso
        if args.robot == "planted":
            for name in PLANTED:
                print(f"{name}: {asyncio.run(planted(name))}")
            return 0
        tally = Counter[str]()
        try:
            asyncio.run(campaign(args.robot, args.episodes, args.seed, tally))
        finally:  # also of a run that is cut short
            print(json.dumps({key: round(count) for key, count in sorted(tally.items())}))
    return int(any(key.startswith("VIOLATION") for key in tally))


def _is_unexpected(record: logging.LogRecord) -> bool:
    return "DriverError" not in logging.Formatter().format(record)


if __name__ == "__main__":
    sys.exit(main())
