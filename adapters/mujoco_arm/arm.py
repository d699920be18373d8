"""The simulator as an arm's driver and as its perception."""

from adapters.mujoco_arm.ik import Solver
from adapters.mujoco_arm.simulator import ArmSimulator
from core.arm.arm import Arm
from core.arm.interfaces import JointState, Observation, Trajectory


class SimulatedDriver:
    real = False
    stop_pending = None

    def __init__(self, simulator: ArmSimulator) -> None:
        self._simulator = simulator

    @property
    def joint_state(self) -> JointState:
        state = self._simulator.state
        return JointState(state.joints, state.opening, state.settled, state.age_s)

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


def simulated_arm(simulator: ArmSimulator) -> Arm:
    driver, perception = SimulatedDriver(simulator), TruePoses(simulator)
    return Arm(simulator.model, driver, perception, Solver(), physics=simulator)
