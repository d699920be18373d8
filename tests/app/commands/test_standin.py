"""The documented way to try a real robot at a desk."""

import json
import subprocess
import sys

from app.cli import main
from tests.support.base_rig import eventually


def test_it_writes_a_site_that_passes_the_check_until_a_fault_is_typed(sayso_home, capsys):
    command = [sys.executable, "-m", "app", "standin", "--distribution", "humble", "--port", "0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    site = str(sayso_home / "standin.yaml")

    def type_in(word):
        standin.stdin.write(f"{word}\n")
        return standin.stdout.readline()

    with subprocess.Popen(command, **pipes) as standin:
        try:
            assert site in "".join(standin.stdout.readline() for _ in range(3))
            # In real time, since it is another process. A check that load spoils is run again.
            assert eventually(lambda: main(["check", site]) == 0)
            assert "Distribution: Humble." in capsys.readouterr().out
            assert main(["say", "go to the kitchen", "--yes", "--site", site]) == 2

            assert type_in("fire").startswith("Choose from cut, ")
            assert type_in("cut") == "Done: cut\n"
            assert main(["check", site, "--json"]) == 1
            [bridge] = json.loads(capsys.readouterr().out)["robot"]
            assert "nothing answers there" in bridge["detail"]
        finally:
            standin.terminate()
