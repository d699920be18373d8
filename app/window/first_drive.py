"""The end of a first connection: half a metre, through the usual question, and a Stop."""

from PySide6.QtCore import QObject, QTimer

from app.runtime import Runtime
from app.window.conversation import ConversationController
from core.dispatch.results import Snapshot
from core.geometry import Pose

_COMMAND = "go forward half a metre slowly"
_POLL_MS = 50
_BEGIN = "Last, a trial. Confirm the drive, then press Esc while the robot moves."
_AGAIN = f"Stop has not been tried under way. Say “{_COMMAND}”, and press Esc while it moves."


class FirstDrive(QObject):
    def __init__(
        self, parent: QObject, runtime: Runtime, conversation: ConversationController
    ) -> None:
        super().__init__(parent)
        assert runtime.navigator
        self._dispatcher, self._navigator = runtime.dispatcher, runtime.navigator
        self._conversation = conversation
        self._last = Snapshot()
        self._asked = False
        self._stopped_at: Pose | None = None
        self._stops = runtime.dispatcher.stops
        runtime.dispatcher.subscribe(self._see)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._follow)
        self._timer.start()

    def _see(self, snapshot: Snapshot) -> None:
        """On the thread that stopped it, so that the distance counts from that very moment."""
        stops, state = self._dispatcher.stops, self._navigator.state
        if stops != self._stops and snapshot.running and state.moving:
            self._stopped_at = state.pose
        self._stops = stops

    def _follow(self) -> None:
        conversation, dispatcher = self._conversation, self._dispatcher
        snapshot, pose = dispatcher.snapshot, self._navigator.state.pose
        if not self._asked and self._navigator.base.ready:
            self._asked = True
            conversation.say(_BEGIN, "note")
            conversation.submit(_COMMAND)
        if snapshot.ending is self._last.ending or snapshot.stop_pending or not dispatcher.idle:
            return
        self._last = snapshot
        if self._stopped_at is None:
            conversation.say(_AGAIN, "note")
            return
        metres = self._stopped_at.distance_to(pose.x, pose.y)
        text = f"Stop works: the robot came to rest after {100 * metres:.0f} cm."
        conversation.say(f"{text} Now add places, with Site > Edit this site.", "note")
        dispatcher.unsubscribe(self._see)
        self._timer.stop()
