"""Everything that can be done in the window, with its menu and its default key.

To add a command, add its entry here and hand `Actions.offer` a function under the same id.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    id: str  # the name under which a changed key is stored
    text: str
    key: str
    checkable: bool = False


RECENT_SITES = 5
LOG_MENU = "&Log"
ROBOT_MENU = "&Robot"

# None is a separator.
MENUS: dict[str, tuple[Entry | None, ...]] = {
    "&Site": (
        Entry("open_site", "Open a site…", "Ctrl+O"),
        Entry("new_site", "New site from a map…", "Ctrl+N"),
        Entry("edit_site", "Edit this site…", "Ctrl+E"),
        Entry("warnings", "Warnings…", "Ctrl+Shift+E"),
        Entry("start_again", "Start the simulation again", "F3"),
        None,
        Entry("demo", "Open the demo", "Ctrl+D"),
        Entry("demo_so101", "Open the SO-101 demo", "Alt+0"),
        *(Entry(f"recent_{n}", f"Recent site {n}", f"Alt+{n}") for n in range(1, RECENT_SITES + 1)),
        None,
        Entry("connect_robot", "Connect my robot…", "Ctrl+R"),
        Entry("use_claude", "Use a model…", "Ctrl+U"),
        Entry("outside_access", "Other assistants…", "Ctrl+I"),
        Entry("settings", "Settings…", "Ctrl+,"),
        None,
        Entry("quit", "Quit", "Ctrl+Q"),
    ),
    ROBOT_MENU: (
        Entry("stop", "Stop", "Esc"),
        Entry("confirm", "Confirm", "Ctrl+Return"),
        Entry("decline", "Decline", "Ctrl+Backspace"),
        Entry("more_time", "More time", "Ctrl+T"),
        None,
        Entry("talk", "Talk", "F8"),
        Entry("hands_free", "Hands-free", "Ctrl+Shift+H", checkable=True),
        Entry("type", "Type a command", "Ctrl+L"),
        Entry("map_goal", "Point to a goal", "Ctrl+G"),
        Entry("repeat", "Repeat", "F2"),
        Entry("mute", "Mute", "Ctrl+M", checkable=True),
        None,
        Entry("set_pose", "Set the base's position…", "Ctrl+P"),
        Entry("watch_only", "Watch only", "Ctrl+Shift+W", checkable=True),
        Entry("rehearse", "Rehearse in simulation", "Ctrl+Shift+R", checkable=True),
    ),
    "&Table": (
        Entry("table_reset", "Reset the table", "F4"),
        Entry("table_layout", "Next layout", "Shift+F4"),
        None,
        Entry("table_add", "Add an object…", "Ctrl+Shift+A"),
        Entry("table_choose", "Choose the next object", "Ctrl+Shift+N"),
        Entry("table_move", "Have the arm move it", "Ctrl+Shift+M"),
        Entry("table_push", "Push the chosen object", "Ctrl+Shift+K"),
        Entry("table_remove", "Remove the chosen object", "Ctrl+Shift+Del"),
        None,
        Entry("calibrate", "Calibrate the camera…", "Ctrl+K"),
    ),
    "What &if": (
        Entry("obstacle", "An obstacle drops in the way", "Ctrl+Shift+O"),
        Entry("battery_low", "The battery runs low", "Ctrl+Shift+B"),
        Entry("battery_flat", "The battery goes flat", "Ctrl+Shift+F"),
        Entry("lost", "The base loses its position", "Ctrl+Shift+X"),
        None,
        Entry("silence_laser", "The laser falls silent", "Ctrl+Shift+L"),
        Entry("silence_pose", "The position sensor falls silent", "Ctrl+Shift+P"),
        Entry("silence_battery", "The battery sensor falls silent", "Ctrl+Shift+S"),
        None,
        Entry("drop", "The load is knocked out of the gripper", "Ctrl+Shift+D"),
        Entry("hand", "A hand reaches over the table", "Ctrl+Shift+J"),
        Entry("camera_covered", "The camera is covered", "Ctrl+Shift+Y"),
        Entry("camera_knocked", "The camera is knocked", "Ctrl+Shift+I"),
        Entry("unplug", "The arm's cable is pulled", "Shift+F3"),
        None,
        Entry("clear_faults", "Clear all of these", "Ctrl+Shift+C"),
    ),
    LOG_MENU: (),
    "&View": (
        Entry("go_to_map", "Go to the map", "Ctrl+1"),
        Entry("go_to_arm", "Go to the arm", "Ctrl+2"),
        Entry("go_to_safety_log", "Go to the safety log", "Ctrl+3"),
        Entry("go_to_task", "Go to the task", "Ctrl+4"),
        Entry("go_to_robot", "Go to the robot's checklist", "Ctrl+5"),
        Entry("camera", "Turn the camera on or off", "Ctrl+6"),
        Entry("go_to_table_camera", "Go to the table's camera", "Ctrl+7"),
        None,
        Entry("map_fit", "Show the whole map", "F5"),
        Entry("map_out", "Zoom the map out", "F6"),
        Entry("map_in", "Zoom the map in", "F7"),
        Entry("arm_home", "Face the arm again", "Shift+F5"),
        Entry("arm_out", "Zoom the arm's view out", "Shift+F6"),
        Entry("arm_in", "Zoom the arm's view in", "Shift+F7"),
        None,
        Entry("larger_text", "Larger text", "Ctrl+="),
        Entry("smaller_text", "Smaller text", "Ctrl+-"),
        Entry("normal_text", "Normal text", "Ctrl+0"),
        Entry("switch_theme", "Switch light and dark", "Ctrl+Shift+T"),
        None,
        Entry("full_screen", "Full screen", "F11"),
        Entry("reset_layout", "Reset the layout", "F12"),
    ),
    "&Help": (
        Entry("help", "Keys and example commands", "F1"),
        Entry("challenge", "Challenge the gate…", "Ctrl+Shift+G"),
        Entry("about", "About Sayso", "Shift+F1"),
    ),
}
