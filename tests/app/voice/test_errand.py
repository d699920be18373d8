"""A whole errand with another window in front, by the system-wide keys and a virtual microphone.

The app is a process of its own, with real X and PulseAudio, so this runs in real time. It fails
if the machine withholds the processor for a whole second of a drive: Sayso then stops the robot.
"""

from tests.support.hands_free import PATIENCE_S, app_in_the_background
from tests.support.virtual_audio import eventually, sounding_s
from tests.support.voices import whisper


def test_talk_hear_the_question_say_yes_stop_and_go_back(shared, monkeypatch):
    whisper()
    with app_in_the_background(monkeypatch, shared / "sites" / "house.yaml") as person:
        person.wait_until_listened_to()
        person.say("Go to the kitchen.")
        with person.room.overheard() as overheard:
            person.logged("Drive to the kitchen?")
            eventually(lambda: sounding_s(overheard()) > 1.5, PATIENCE_S)
        person.approve("Go ahead.")
        person.xdotool("sleep", "2.5", "key", "F9")
        stop = person.logged("Stopped by the system-wide stop key")
        assert stop.data["outcome"] == "stopped"

        person.say("Go back.")
        person.logged("Drive to where I set off?")
        person.xdotool("sleep", "0.6")
        person.approve("Yes, do it.")
        assert person.logged("I arrived").data["outcome"] == "done"
