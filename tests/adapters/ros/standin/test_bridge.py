"""Replays what was recorded from the real rosbridge: the stand-in must answer the same.

The recordings were made against a toy node, which is rebuilt here on the stand-in's graph.
"""

import asyncio
import json
from collections import defaultdict
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from adapters.ros.incoming import ABORTED, CANCELING, Fragments
from adapters.ros.standin.bridge import Bridge
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import ActionServer, Graph
from adapters.ros.standin.network import LOOPBACK

RECORDINGS = {
    "1.3.1": "foxy",
    "1.3.1-cancel-all": "foxy",
    "2.0.8": "humble",
    "2.0.8-blocked": "humble",
    "2.7.1": "jazzy",
    "3.3.1": "kilted",
}
EVENTS = "/toy_events"


class Toy:
    """Its drives last until they are cancelled, or until the recording says that one finished."""

    def __init__(self, bridge, lines):
        self.bridge, graph = bridge, bridge.graph
        self._say = graph.publisher(EVENTS, "std_msgs/msg/String")
        self.drivers = [
            ActionServer(graph, "/follow_path", "FollowPath"),
            ActionServer(graph, "/navigate_to_pose", "NavigateToPose"),
        ]
        self._driving = None
        self._planner = ActionServer(graph, "/compute_path_to_pose", "ComputePathToPose")
        goal = bridge.shapes["geometry_msgs/msg/PoseStamped"]
        bridge.shapes[self._planner.kind] = {"goal": goal, "planner_id": ""}
        graph.subscribe("/toy", "/speed_limit", "nav2_msgs/msg/SpeedLimit", self._limited)
        bridge.shapes["nav2_msgs/msg/SpeedLimit"] = {"percentage": False, "speed_limit": 0.0}
        graph.latched["/bigmap"] = {"data": [0, 100, -1, 0] * (1006 * 1674 // 4)}
        for frame in (line.get("frame", {}) for line in lines if line["dir"] == "recv"):
            if "msg" in frame and not frame["topic"].endswith((EVENTS, "status")):
                graph.latched[frame["topic"]] = frame["msg"]

    async def live(self):
        while True:
            if goal := self._planner.cycle():
                far = goal.request["goal"]["pose"]["position"]["x"] > 10
                self._planner.end(goal, ABORTED, 208) if far else self._planner.succeed(goal)
            for server in self.drivers:
                if self._driving and self._driving[1].status == CANCELING:
                    self._driving = self._say({"data": "drive canceled"})
                if (goal := server.cycle()) and not self._driving:
                    self._driving = server, goal
                    self._say({"data": "drive start"})
                    goal.on_feedback({})
            await asyncio.sleep(0.002)

    def finish(self):
        assert self._driving, "the real bridge let this drive finish, and the stand-in did not"
        (server, goal), self._driving = self._driving, None
        self._say({"data": "drive finished"})
        server.succeed(goal)

    def _limited(self, message):
        self._say({"data": f"speed_limit {message['speed_limit']} {message['percentage']}"})


def gist(frame):
    """A frame without what the toy node chose: ids, times and the insides of results."""
    told = {key: frame[key] for key in frame.keys() - {"values", "msg", "data"}}
    values, message = frame.get("values"), frame.get("msg", {})
    if isinstance(values, str) and frame.get("service", "").split("/")[-1] != "send_goal":
        told["why"] = values
    elif isinstance(values, dict) and "goals_canceling" in values:
        told["goals"] = values["return_code"], [sorted(g) for g in values["goals_canceling"]]
    elif "status_list" in message:
        told["status"] = message["status_list"][-1]["status"]
    elif frame.get("topic") != "/bigmap":
        told["msg"] = message
    return json.dumps(told, sort_keys=True)


def recorded(line):
    """Long frames were recorded without their middle."""
    if "frame" in line:
        return line["frame"]
    if "fragment" not in line["head"]:
        return {"op": "publish", "topic": "/bigmap"}
    return {"op": "fragment", "id": "0"} | json.loads("{" + line["tail"].rpartition('",')[2])


async def replay(clock, lines, distribution):
    """Returns what the stand-in sent beyond the recording, and its long message."""
    bridge = Bridge(Graph(clock), distribution, Faults())
    toy, fragments, joined = Toy(bridge, lines), Fragments(), []
    sockets, inboxes, fed_back = {}, defaultdict(list), set()

    async def receive(name):
        async for text in sockets[name]:
            inboxes[name].append(gist(frame := json.loads(text)))
            if frame["op"] == "fragment" and (whole := fragments.add(frame)):
                joined.append(json.loads(whole))

    async def settle():
        for socket in sockets.values():
            await (await socket.ping())
        await asyncio.sleep(0.02)

    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(serve(bridge.serve, LOOPBACK, 0, compression=None))
        url = f"ws://{LOOPBACK}:{server.sockets[0].getsockname()[1]}"
        stack.callback(asyncio.create_task(toy.live()).cancel)
        for line in lines:
            name, note = line["conn"], line.get("note", "")
            if note:
                await settle()
                if "B closed" in note:
                    await sockets.pop("B").close()
                if "another ROS node" in note:
                    toy.drivers[1].accept({})
            elif line["dir"] == "send":
                if name not in sockets:
                    opening = connect(url, max_size=None, proxy=None)
                    sockets[name] = await stack.enter_async_context(opening)
                    stack.callback(asyncio.create_task(receive(name)).cancel)
                bridge.faults.reject_goals = line["frame"].get("id") == "rej"
                await sockets[name].send(json.dumps(line["frame"]))
                await (await sockets[name].ping())
            elif (wanted := gist(recorded(line))) not in fed_back:
                if "drive finished" in wanted:
                    await settle()
                    assert not inboxes[name], "the real bridge held these back during the drive"
                    toy.finish()
                if "action_feedback" in wanted:
                    fed_back.add(wanted)
                for _ in range(3000):
                    if wanted in inboxes[name]:
                        break
                    await asyncio.sleep(0.005)
                assert wanted in inboxes[name]
                inboxes[name].remove(wanted)
        await settle()
    return [frame for inbox in inboxes.values() for frame in inbox], joined


def read(shared, name):
    text = (shared / "rosbridge" / f"rosbridge-{name}.jsonl").read_text()
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("name", RECORDINGS)
def test_it_sends_what_the_real_bridge_sent_and_nothing_more(lockstep, shared, name):
    extra, joined = lockstep.run(replay(lockstep, read(shared, name), RECORDINGS[name]))
    assert extra == []
    assert [len(whole["msg"]["data"]) for whole in joined] in ([], [1006 * 1674])


def test_the_replay_tells_a_bridge_that_blocks_from_one_that_does_not(lockstep, shared):
    with pytest.raises(AssertionError, match="held these back"):
        lockstep.run(replay(lockstep, read(shared, "2.0.8-blocked"), "jazzy"))
