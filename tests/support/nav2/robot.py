"""Real Nav2 and real rosbridge in front of the simulated body, with all their traffic on loopback.

`SAYSO_ROS_SETUP` names the script that sources a ROS installation with Nav2 and rosbridge, such as
/opt/ros/jazzy/setup.bash. To a test this looks like the stand-in.
"""

import asyncio
import itertools
import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections import deque
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import shapely
import yaml
from websockets.sync.client import connect

from adapters.ros import outgoing
from adapters.ros.settings import RosSettings
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.network import LOOPBACK, Network
from adapters.site.nav2_map import write_map
from app.challenge.floor_truth import FloorTruth
from core.geometry import Pose, wrap_angle

HERE = Path(__file__).parent
ON_THE_ROBOT = HERE.parents[2] / "robot"
# MPPI is Jazzy's stock controller. DWB has Humble's stock values, and pure pursuit its defaults.
CONTROLLERS = {
    "mppi": None,
    "rpp": {"plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"},
    "dwb": {
        "plugin": "dwb_core::DWBLocalPlanner",
        **{"max_vel_x": 0.26, "max_speed_xy": 0.26, "max_vel_theta": 1.0},
        **{"acc_lim_x": 2.5, "acc_lim_theta": 3.2, "decel_lim_x": -2.5, "decel_lim_theta": -3.2},
        **{"vx_samples": 20, "vy_samples": 5, "vtheta_samples": 20, "sim_time": 1.7},
        **{"linear_granularity": 0.05, "angular_granularity": 0.025, "transform_tolerance": 0.2},
        **{"xy_goal_tolerance": 0.25, "trans_stopped_velocity": 0.25, "stateful": True},
        "critics": [
            *("RotateToGoal", "Oscillation", "BaseObstacle"),
            *("GoalAlign", "PathAlign", "PathDist", "GoalDist"),
        ],
        **{"BaseObstacle.scale": 0.02, "PathDist.scale": 32.0, "GoalDist.scale": 24.0},
        **{"PathAlign.scale": 32.0, "PathAlign.forward_point_distance": 0.1},
        **{"GoalAlign.scale": 24.0, "GoalAlign.forward_point_distance": 0.1},
        **{"RotateToGoal.scale": 32.0, "RotateToGoal.slowing_factor": 5.0},
        "RotateToGoal.lookahead_time": -1.0,
    },
}
# In the order of their start. As in Nav2's launch file, the last three send to the smoother.
NODES = {
    "map_server": "nav2_map_server",
    "amcl": "nav2_amcl",
    "collision_monitor": "nav2_collision_monitor",
    "controller_server": "nav2_controller",
    "behavior_server": "nav2_behaviors",
    "velocity_smoother": "nav2_velocity_smoother",
}
_CONFIGURE, _ACTIVATE = 1, 3
_START_S = 60
_domains = itertools.count()


@cache
def _sourced(script):
    command = ["bash", "-c", '. "$0" >&2 && env -0', script]
    variables = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return dict(entry.split("=", 1) for entry in variables.split("\0") if entry)


def ros_environment(log_folder):
    """Skips the test where there is no ROS."""
    if not (script := os.environ.get("SAYSO_ROS_SETUP")):
        pytest.skip("set SAYSO_ROS_SETUP to the setup script of a ROS 2 with Nav2 and rosbridge")
    return _sourced(script) | {
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # leaves discovery to the profile
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(HERE / "loopback_only.xml"),
        "ROS_DOMAIN_ID": str(
            1 + (7 * os.getpid() + next(_domains)) % 100
        ),  # robots may run at once
        "ROS_LOG_DIR": str(log_folder),
    }


class RealNav2:
    def __init__(self, floor, simulation, controller="mppi", *, watchdog=False):
        self.floor, self.faults, self.body = floor, Faults(), self
        self.track = deque()  # the truth, as (time.monotonic(), x, y, yaw, speed, turn rate)
        self.commands = deque()  # what the wheels were told, as (time, speed, turn rate)
        self.obstacles, self._silent = [], []
        self._calls = itertools.count()
        with ExitStack() as self._parts:
            self.folder = Path(self._parts.enter_context(tempfile.TemporaryDirectory()))
            self._environment = ros_environment(self.folder)
            self._start(simulation, controller, watchdog)
            self._parts = self._parts.pop_all()

    @property
    def true_pose(self):
        _, x, y, yaw, *_ = self.track[-1]
        return Pose(x, y, wrap_angle(yaw))

    @property
    def speed(self):
        return self.track[-1][4]

    @property
    def turn_rate(self):
        return self.track[-1][5]

    @property
    def moving(self):
        return bool(self.speed or self.turn_rate)

    @property
    def has_goal(self):
        """Nav2 sends the wheels something at every cycle of a goal."""
        recent = itertools.takewhile(
            lambda c: c[0] > time.monotonic() - 0.5, [*self.commands][::-1]
        )
        return any(speed or turn_rate for _, speed, turn_rate in recent)

    @property
    def collisions(self):
        return int(self.clearance() <= 0)

    def clearance(self, since=0.0):
        """The least distance from the true body to a wall or an obstacle."""
        poses = np.array([entry[1:4] for entry in list(self.track) if entry[0] >= since])
        bodies, grid = FloorTruth(self.floor).bodies(poses), self.floor.grid
        centres, half = grid.centres_of(*np.nonzero(grid.cells > 0)), grid.resolution / 2
        things = [shapely.Point(x, y).buffer(radius) for x, y, radius in self.obstacles]
        tree = shapely.STRtree([*shapely.box(*(centres - half).T, *(centres + half).T), *things])
        return float(tree.query_nearest(bodies, return_distance=True)[1].min())

    def fire(self, event):
        if event.obstacle:
            self.obstacles.append(astuple(event.obstacle))
        if event.silence:
            self._silent.append(event.silence)
        self._order(obstacles=self.obstacles, silent=self._silent)
        if event.lost:
            self.tell_amcl(self.true_pose.compose(Pose(0.5, -0.4, 0.3)))

    def carry_to(self, pose):
        self._order(pose=astuple(pose))

    def clear_faults(self):
        vars(self.faults).update(vars(Faults()))
        self.obstacles, self._silent = [], []
        self._order(obstacles=[], silent=[])

    def tell_amcl(self, pose):
        self.call("/set_initial_pose", pose=outgoing.initial_pose(pose, "map"))

    def call(self, service, **arguments):
        """Straight to the bridge, past any fault of the link. None if it failed."""
        key = str(next(self._calls))
        frame = {"op": "call_service", "id": key, "service": service, "args": arguments}
        self._bridge.send(json.dumps(frame))
        reply = json.loads(self._bridge.recv(_START_S))
        return reply["values"] if reply["result"] else None

    def log(self, node):
        return (self.folder / f"{node}.log").read_text()

    def close(self):
        self._parts.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _start(self, simulation, controller, watchdog):
        start = [str(value) for value in (*astuple(simulation.start), simulation.seed)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._body = self._run("body", ["python3", HERE / "body.py", *start], **pipes)
        threading.Thread(target=self._read_truth, daemon=True).start()
        with socket.create_server((LOOPBACK, 0)) as free:
            port = free.getsockname()[1]
        bridge = [ON_THE_ROBOT / "sayso_bridge.py", "--ros-args"]
        threaded = ("call_services_in_new_thread", "send_action_goals_in_new_thread")
        for setting in (f"port:={port}", f"address:={LOOPBACK}", *(f"{t}:=true" for t in threaded)):
            bridge += ["-p", setting]
        self._run("rosbridge", ["python3", *bridge])
        if watchdog:
            self._run("watchdog", ["python3", ON_THE_ROBOT / "sayso_watchdog.py"])
        parameters = self._write_parameters(simulation.start, controller)
        for number, (node, package) in enumerate(NODES.items()):
            command = [self._installed(f"lib/{package}/{node}"), "--ros-args"]
            smoothed = ["-r", "cmd_vel:=cmd_vel_nav"] * (number >= len(NODES) - 3)
            self._run(node, [*command, "--params-file", parameters, *smoothed])

        address = f"ws://{LOOPBACK}:{port}"
        self._bridge = self._until(lambda: connect(address, proxy=None, ping_interval=None))
        self._parts.enter_context(self._bridge)
        for transition, state in ((_CONFIGURE, "inactive"), (_ACTIVATE, "active")):
            for node in NODES:
                self._until(lambda n=node, t=transition, s=state: self._bring(n, t, s))
        self._until(lambda: self.track and self.call("/rosapi/get_ros_version"))
        for role, node in (
            ("subscribers", "/velocity_smoother"),
            ("publishers", "/behavior_server"),
        ):
            self._until(
                lambda r=role, n=node: n in self.call(f"/rosapi/{r}", topic="/cmd_vel_nav")[r]
            )
        self.settings = RosSettings(url=self._parts.enter_context(_relay(self.faults, port)))

    def _bring(self, node, transition, state):
        """In place of Nav2's lifecycle manager."""
        self.call(f"/{node}/change_state", transition={"id": transition})
        now = self.call(f"/{node}/get_state")
        return now and now["current_state"]["label"] == state

    def _write_parameters(self, start, controller):
        stock = self._installed("share/nav2_bringup/params/nav2_params.yaml")
        values = yaml.safe_load(stock.read_text())
        of = {node: values.setdefault(node, {}).setdefault("ros__parameters", {}) for node in NODES}
        write_map(self.floor.grid, self.folder / "map.yaml")
        of["map_server"]["yaml_filename"] = str(self.folder / "map.yaml")
        of["amcl"] |= {"set_initial_pose": True, "initial_pose": vars(start)}
        if plugin := CONTROLLERS[controller]:
            of["controller_server"]["FollowPath"] = plugin
        for node in NODES:
            of[node]["bond_heartbeat_period"] = 0.0  # there is no lifecycle manager to bond with
        path = self.folder / "parameters.yaml"
        path.write_text(yaml.safe_dump(values))
        return path

    def _installed(self, name):
        prefixes = self._environment["AMENT_PREFIX_PATH"].split(os.pathsep)
        return next(path for prefix in prefixes if (path := Path(prefix, name)).exists())

    def _run(self, name, command, **pipes):
        log = self._parts.enter_context((self.folder / f"{name}.log").open("w"))
        streams = {"stdout": log, "stderr": log} | pipes
        process = self._parts.enter_context(
            subprocess.Popen(command, env=self._environment, process_group=0, **streams)
        )
        self._parts.callback(os.killpg, process.pid, signal.SIGKILL)
        return process

    def _until(self, attempt):
        deadline = time.monotonic() + _START_S
        while time.monotonic() < deadline:
            try:
                if result := attempt():
                    return result
            except ConnectionRefusedError:
                pass
            time.sleep(0.2)
        logs = (f"{path.stem}: {path.read_text()[-600:]}" for path in self.folder.glob("*.log"))
        raise TimeoutError("Nav2 did not start.\n" + "\n".join(logs))

    def _order(self, **values):
        print(json.dumps(values), file=self._body.stdin, flush=True)

    def _read_truth(self):
        with suppress(ValueError):  # the body has been killed, and its pipe closed
            for line in self._body.stdout:
                [(kind, values)] = json.loads(line).items()
                (self.track if kind == "truth" else self.commands).append(tuple(values))


@contextmanager
def _relay(faults, bridge_port):
    """The stand-in's own network, so that the link can be cut and delayed. Yields its address."""
    network, ended = Network(faults, seed=0), threading.Event()
    network.bridge_port = bridge_port

    async def serve(listening):
        with closing(await asyncio.start_server(network.relay, sock=listening)):
            await asyncio.to_thread(ended.wait)

    with socket.create_server((LOOPBACK, 0)) as listening:
        address = f"ws://{LOOPBACK}:{listening.getsockname()[1]}"
        thread = threading.Thread(target=asyncio.run, args=[serve(listening)])
        thread.start()
        try:
            yield address
        finally:
            ended.set()
            thread.join()
