"""Finding an OpenAI-compatible server, its model and its key, and saying what goes wrong."""

import socket
from contextlib import closing

import pytest

from adapters.keys import set_key
from adapters.models.services import check_service, list_models, service_label
from adapters.openai import service
from adapters.openai.address import OPENAI, key_for, key_name, normalised
from adapters.settings import Settings
from core.errors import InputError, SaysoError
from tests.support.chat_completions import HANG, MockServer, calls


@pytest.fixture
def settings(model_server):
    model_server.otherwise = calls("ready")
    return Settings(decider="openai", server_url=model_server.url)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" localhost:11434 ", "http://localhost:11434/v1"),
        ("HTTP://LocalHost:1234/", "http://localhost:1234/v1"),
        ("[::1]:8080/v1/", "http://[::1]:8080/v1"),
        ("http://127.0.0.1:8000/v1/chat/completions", "http://127.0.0.1:8000/v1"),
        ("gpu.example/api/v1/models", "https://gpu.example/api/v1"),
        ("api.openai.com", OPENAI),
    ],
)
def test_an_address_as_people_type_it(typed, address):
    assert normalised(typed) == address


@pytest.mark.parametrize(
    "typed",
    [
        "ws://localhost:1",
        "http://",
        "local host",
        "localhost:99999",
        "[::1",
        "me:secret@localhost:1",
    ],
)
def test_what_is_no_address_is_turned_down_without_being_repeated(typed):
    with pytest.raises(InputError, match="The server's address") as error:
        normalised(typed)
    assert "secret" not in str(error.value)
    assert service_label(Settings(decider="openai", server_url=typed)) == "A model server"


def test_a_local_server_with_one_model_needs_only_its_address(model_server, monkeypatch):
    model_server.script = [calls("ready")]
    monkeypatch.setenv("OPENAI_BASE_URL", model_server.url)
    settings = Settings(decider="openai")
    assert check_service(settings) == (True, "small.gguf answered, and can call tools.")
    assert model_server.requests[0]["model"] == "small.gguf"
    assert not check_service(settings)[0]  # it only talks


@pytest.mark.parametrize(("models", "words"), [([], "no model"), (["b", "a"], "2 models.*a or b")])
def test_with_any_other_number_one_has_to_be_chosen(model_server, settings, models, words):
    model_server.models = models
    assert list_models(settings) == sorted(models)
    with pytest.raises(SaysoError, match=words):
        check_service(settings)


def test_with_no_address_and_no_key_nothing_is_sent(model_server, monkeypatch):
    for module in ("address", "service"):
        monkeypatch.setattr(f"adapters.openai.{module}.OPENAI", model_server.url)
    with pytest.raises(SaysoError, match="No model server is set"):
        check_service(Settings(decider="openai"))
    assert not model_server.headers


@pytest.mark.parametrize("meant_for", ["OpenAI", "OPENAI_BASE_URL"])
def test_a_key_reaches_only_the_server_that_it_is_meant_for(
    model_server, settings, monkeypatch, meant_for
):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "dummy-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: dummy-secret\nX-Key: dummy-secret")
    with closing(MockServer()) as other:
        set_key(key_name(other.url), "dummy-secret")
        if meant_for == "OPENAI_BASE_URL":
            monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("HTTP_PROXY", other.url)
        monkeypatch.setenv("NO_PROXY", "")
        assert check_service(settings)[0]
        assert not other.headers
    assert "dummy-secret" not in str(model_server.headers)
    assert (key_for(OPENAI) == "dummy-secret") == (meant_for == "OpenAI")


@pytest.mark.parametrize("source", ["keyring", "environment"])
def test_a_server_that_wants_a_key(model_server, settings, monkeypatch, source):
    def give(key):
        if source == "keyring":
            set_key(key_name(model_server.url), key)
        else:
            monkeypatch.setenv("OPENAI_BASE_URL", model_server.url)
            monkeypatch.setenv("OPENAI_API_KEY", key)

    model_server.key = "dummy-key"
    for key, words in [("", "needs a key"), ("wrong", "not accept the key"), ("clé", "characters")]:
        give(key)
        with pytest.raises(SaysoError, match=words) as error:
            check_service(settings)
        assert "wrong" not in str(error.value)
    give("dummy-key")
    assert check_service(settings)[0]


def test_options_that_a_model_turns_down_are_left_out(model_server, settings):
    model_server.script = [
        (400, "Unsupported parameter: 'max_tokens' is not supported with this model."),
        (400, "Unsupported value: 'temperature' does not support 0.2 with this model."),
    ]
    assert check_service(settings)[0]
    assert model_server.requests[-1].keys() == {"model", "messages", "tools"}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((400, "gemma does not support tools"), "refused .400.. It said: gemma does not support"),
        ((403, "Project has no access to this model"), "no access"),
        ((404, "model 'x' not found"), "does not know this model.*'x' not found"),
        ((429, "You exceeded your current quota"), "at its limit.*quota"),
        ((503, "Loading model"), "failed .503.. It said: Loading model"),
        ((400, "request (9000 tokens) exceeds the available context size"), "16,384 tokens"),
        (b"<html>Sign in</html>", "did not answer as a model server does"),
        (b'{"choices": []}', "did not answer as a model server does"),
        (HANG, "did not answer within"),
    ],
)
def test_a_failure_is_said_plainly(model_server, settings, monkeypatch, answer, words):
    if answer is HANG:
        monkeypatch.setattr(service, "TIMEOUT_S", 0.2)
    model_server.otherwise = answer
    with pytest.raises(SaysoError, match=words):
        check_service(settings)


def test_a_server_that_is_not_running(model_server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(SaysoError, match=f"{address} cannot be reached"):
            list_models(Settings(decider="openai", server_url=address))
