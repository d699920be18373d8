from contextlib import closing

from PySide6.QtWidgets import QLabel

from adapters.ros.base import RosBase
from adapters.ros.standin.robot import StandIn
from app.widgets.robot.robot_panel import RobotPanel
from core.site import Event, Simulation
from tests.support.base_rig import START, hall


def test_it_follows_the_robot_and_puts_what_needs_attention_first(qtbot, lockstep):
    with (
        StandIn(hall(), Simulation(start=START), watchdog=True, clock=lockstep) as robot,
        closing(RosBase(robot.settings, hall(), clock=lockstep)) as base,
    ):
        panel = RobotPanel(base.link)
        qtbot.addWidget(panel)
        panel.show()

        def shown():
            return [label.text() for label in panel.findChildren(QLabel) if label.isVisible()]

        def heads(summary):
            qtbot.waitUntil(lambda: lockstep.sleep(0.1) or shown()[0] == summary)

        heads("Ready · watchdog on")
        robot.fire(Event(battery_v=10.0))
        heads("Not ready: battery")
        assert shown()[1] == "Fix"
        assert shown()[2].startswith("<b>Battery.</b>")
        robot.restart_bridge(down_s=3600)
        heads("No link to the robot")
        assert len(shown()) == 3
