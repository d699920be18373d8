"""The person's preferences, in settings.json. Service keys are never among them."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from adapters.atomic_file import unused_path, write_atomically
from adapters.paths import home_dir
from core.dispatch.question import DEFAULT_TIME_S, MAX_TIME_S
from core.errors import SaysoError

SLOWEST_SPEECH, FASTEST_SPEECH = 0.5, 2.0

DEFAULT_WAKE_PHRASE = "Hey Sayso"


@dataclass(frozen=True)
class Settings:
    """An empty string means the default model, region, server, device or voice."""

    version: Literal[1] = 1
    decider: str = "offline"  # or "anthropic", "bedrock", "openai", or an installed package's
    model: str = ""
    bedrock_region: str = ""
    server_url: str = ""  # of an OpenAI-compatible server
    grammar_first: bool = True  # the model gets only what the grammar does not fully understand
    code_takes_steps: bool = False  # of an arm's task, so the model is called only after a failure
    speech: Literal["local", "deepgram"] = "local"
    speech_model: str = ""
    microphone: str = ""
    microphone_on_demand: bool = False  # open only while the talk key is down
    hands_free: bool = False
    wake_phrase: str = DEFAULT_WAKE_PHRASE
    voice: str = ""  # else the id of one of the system's voices, or "system" for its default
    speech_rate: Annotated[float, Field(ge=SLOWEST_SPEECH, le=FASTEST_SPEECH)] = 1.0
    muted: bool = False
    talk_mode: Literal["hold", "toggle"] = "hold"
    keys: dict[str, str] = field(default_factory=dict)  # action id: key text, where changed
    global_keys: bool = True
    confirm_time_s: Annotated[float, Field(ge=1, le=MAX_TIME_S)] = DEFAULT_TIME_S
    text_scale: Annotated[float, Field(ge=0.5, le=4)] = 1.0
    theme: Literal["system", "light", "dark"] = "system"
    mcp_port: Annotated[int, Field(ge=0, le=65535)] = 8765
    recent_sites: tuple[str, ...] = ()  # the latest first
    watched_sites: tuple[str, ...] = ()  # real robots' sites that were left in watch-only mode
    rehearsed_sites: tuple[str, ...] = ()  # and in a rehearsal
    layout: dict[str, str] = field(default_factory=dict)  # in the window's own encoding
    dismissed_hints: tuple[str, ...] = ()

    @property
    def understanding(self) -> tuple[object, ...]:
        """All that an agent is made from."""
        service = (self.decider, self.model, self.bedrock_region, self.server_url)
        return (*service, self.grammar_first, self.code_takes_steps)

    def deciding_with(self, decider: str) -> "Settings":
        """One service's model means nothing to another."""
        return self if decider == self.decider else replace(self, decider=decider, model="")


def settings_path() -> Path:
    return home_dir() / "settings.json"


def load_settings() -> tuple[Settings, str | None]:
    """A file that cannot be used gives the defaults, and a message that says where it is now."""
    path = settings_path()
    found = _read(path)
    if isinstance(found, Settings):
        return found, None
    try:
        fate = f"It is kept as {_set_aside(path)}."
    except SaysoError as error:
        fate = str(error)
    return Settings(), f"{path} cannot be used ({found}), so the default settings apply. {fate}"


def save_settings(settings: Settings) -> None:
    path = settings_path()
    if not isinstance(_read(path), Settings):
        _set_aside(path)
    write_atomically(path, json.dumps(asdict(settings), indent=2).encode() + b"\n")


def _read(path: Path) -> Settings | str:
    """The settings, or what is wrong with the file."""
    try:
        return TypeAdapter(Settings).validate_python(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("version",):
            return "it is from another version of Sayso"
        return ": ".join([*map(str, fault["loc"]), fault["msg"]])
    except (OSError, ValueError, RecursionError) as error:
        return str(error)


def _set_aside(path: Path) -> Path:
    try:
        return path.rename(unused_path(path.with_stem("settings-damaged")))
    except OSError as error:
        raise SaysoError(f"{path} could not be set aside: {error.strerror}.") from error
