import pytest

from adapters.claude import service
from adapters.claude.models import MODELS
from adapters.models.services import check_service
from adapters.settings import Settings
from benchmarks.talking import conversation
from core.errors import SaysoError
from tests.support.agent_sites import flat
from tests.support.messages_api import ACCESS_KEY, HANG, KEY, calls

KEY_VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "bedrock": "AWS_BEARER_TOKEN_BEDROCK"}


@pytest.fixture(params=MODELS)
def settings(request):
    return Settings(decider=request.param, grammar_first=False)


@pytest.mark.parametrize(("choice", "family"), [("", "sonnet"), ("Haiku", "haiku")])
def test_both_choices_are_models_that_the_sdk_knows(claude, settings, choice, family):
    assert family in check_service(Settings(decider=settings.decider, model=choice))[1]
    assert family in claude.requests[0]["model"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (400, "turned the request down.*something went wrong"),
        (
            (403, "Access to this model is not enabled."),
            "Settings. It said: Access .* not enabled.$",
        ),
        ((403, f"Bad signature for {KEY}.\nx-amz-security-token:dummy"), "Bad signature for ….$"),
        ((404, "Submit the use case form first"), "does not know this model.*use case form"),
        (429, "rate limit"),
        (500, "overloaded or down"),
        (529, "overloaded or down"),
        (b"<html>Sign in to the network</html>", "did not come from Claude"),
    ],
)
def test_a_failure_is_said_plainly(claude, settings, answer, words):
    claude.otherwise = answer
    with pytest.raises(SaysoError, match=words):
        check_service(settings)


def test_a_brief_overload_is_ridden_out(claude, settings):
    claude.script = [529, 429, calls("ready")]
    assert check_service(settings)[0]


@pytest.mark.parametrize(
    ("model", "effort"), [("sonnet-5-6", {"effort": "low"}), ("haiku-4-5", None)]
)
def test_a_model_that_takes_an_effort_is_asked_for_little_and_given_room(claude, model, effort):
    check_service(Settings(decider="anthropic", model=f"claude-{model}"))
    (request,) = claude.requests
    assert request.get("output_config") == effort
    assert request["max_tokens"] >= 16_000


def test_silence_times_out(claude, settings, monkeypatch):
    monkeypatch.setattr(service, "TIMEOUT_S", 0.2)
    claude.otherwise = HANG
    with pytest.raises(SaysoError, match="did not answer within"):
        check_service(settings)


def test_a_dropped_connection(claude, monkeypatch):
    monkeypatch.setattr(claude, "finish_request", lambda *_: None)
    with pytest.raises(SaysoError, match="cannot be reached"):
        check_service(Settings(decider="anthropic"))


@pytest.mark.parametrize(("key", "words"), [("", "has no key"), ("clé", "characters that no key")])
def test_an_unusable_key_is_never_sent(claude, settings, monkeypatch, key, words):
    monkeypatch.setenv(KEY_VARIABLES[settings.decider], key)
    with pytest.raises(SaysoError, match=words):
        check_service(settings)


@pytest.mark.anyio
async def test_a_bad_key_moves_nothing_and_a_new_one_needs_no_restart(
    claude, settings, monkeypatch
):
    claude.script = [calls("propose_move", place="kitchen")]
    monkeypatch.setenv(KEY_VARIABLES[settings.decider], "mistyped-secret")
    async with conversation(flat(), settings) as talk:
        turn = await talk.say("go to the kitchen")
        assert (turn.outcome, turn.confirmations) == ("failed", 0)
        assert "key" in turn.reply
        assert turn.reply.endswith("Nothing moved.")
        monkeypatch.setenv(KEY_VARIABLES[settings.decider], KEY)
        assert (await talk.say("go to the kitchen")).outcome == "done"
        journal = str(talk.runtime.journal.recent(100))
    assert "mistyped-secret" not in journal
    assert KEY not in journal


def test_bedrock_signs_with_access_keys(claude, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", ACCESS_KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")
    assert "answered" in check_service(Settings(decider="bedrock"))[1]


def test_bedrock_needs_a_region(monkeypatch):
    monkeypatch.delenv("AWS_REGION")
    with pytest.raises(SaysoError, match="no region"):
        check_service(Settings(decider="bedrock"))
    assert "answered" in check_service(Settings(decider="bedrock", bedrock_region="us-east-1"))[1]
