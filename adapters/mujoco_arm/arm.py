"""The simulator as an arm's driver and as its perception."""

from adapters.mujoco_arm.ik import solver_for
from adapters.mujoco_arm.simulator import ArmSimulator
from core.arm.arm import Arm
from core.arm.follower import SQUEEZE_M
from core.arm.interfaces import JointState, Observation, Trajectory


class SimulatedDriver:
    real = False
    stop_pending = None

    def __init__(self, simulator: ArmSimulator) -> None:
        self._simulator = simulator

    @property
    def joint_state(self) -> JointState:
        state, servo = self._simulator.state, self._simulator.servo
        settled = state.settled or not self.moving  # objects are for perception to watch
        squeezing = servo.opening < state.opening - SQUEEZE_M
        return JointState(state.joints, state.opening, settled, state.age_s, squeezing)

    @property
    def moving(self) -> bool:
        return self._simulator.moving

    def follow(self, trajectory: Trajectory, pace: float) -> float:
        return self._simulator.servo.follow(trajectory, pace)

    def halt(self) -> None:
        self._simulator.servo.halt()


class TruePoses:
    """Perception without error."""

    def __init__(self, simulator: ArmSimulator) -> None:
        self._simulator = simulator

    @property
    def observation(self) -> Observation:
        state = self._simulator.state
        return Observation(state.scene, state.settled, state.age_s)

    def forget(self) -> None:
        """It remembers nothing."""


def simulated_arm(simulator: ArmSimulator) -> Arm:
    driver, perception = SimulatedDriver(simulator), TruePoses(simulator)
    return Arm(simulator.model, driver, perception, solver_for(simulator.model), physics=simulator)
