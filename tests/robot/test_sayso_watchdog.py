import json
import subprocess
from pathlib import Path

from tests.support.nav2.robot import ros_environment

HERE = Path(__file__).parent


def test_under_real_rclpy_it_cancels_only_when_a_driving_sayso_falls_silent(tmp_path):
    run = subprocess.run(
        ["python3", str(HERE / "watchdog_trial.py"), "10"],
        env=ros_environment(tmp_path),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    print("Seconds from the last heartbeat to the cancel:", sorted(report["delays_s"]))
    assert report["present"]
    assert report["cancels_when_idle"] == 0
    assert min(report["delays_s"]) >= 0.39
    assert report["brakes"] >= 10
    for colour in ([0, 13, 64], [255, 89, 0], [255, 0, 0]):
        assert colour in report["lamps"]
