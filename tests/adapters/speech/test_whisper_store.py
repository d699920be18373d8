import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from adapters.speech.audio import SpeechError
from adapters.speech.whisper import WhisperRecogniser
from adapters.speech.whisper_store import DEFAULT_REVISION, NotFetchedError, model_folder
from tests.support.model_hub import MockHub


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def unconverted(tmp_path):
    """The smallest thing shaped like a Whisper model as Hugging Face keeps it."""
    folder = tmp_path / "Modèle"
    folder.mkdir()
    shapes = {"decoder.embed_tokens.weight": (4, 8)}
    layers = {"encoder.conv1": (8, 80, 3), "encoder.conv2": (8, 8, 3)}
    for side in ("encoder", "decoder"):
        shapes[f"{side}.embed_positions.weight"] = (16, 8)
        block = f"{side}.layers.0"
        layers |= {f"{side}.layer_norm": (8,), f"{block}.final_layer_norm": (8,)}
        layers |= {f"{block}.fc1": (8, 8), f"{block}.fc2": (8, 8)}
        for attention in (f"{block}.self_attn", f"{block}.encoder_attn"):
            layers |= {f"{attention}.{part}_proj": (8, 8) for part in ("q", "k", "v", "out")}
            layers[f"{attention}_layer_norm"] = (8,)
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": (8,)}
    weights = {f"model.{name}": np.ones(shape, np.float16) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    sizes = (
        "encoder_layers",
        "encoder_attention_heads",
        "decoder_layers",
        "decoder_attention_heads",
    )
    for name, content in {
        "config": {**dict.fromkeys(sizes, 1), "vocab_size": 4},
        "generation_config": {"suppress_tokens": [], "begin_suppress_tokens": []},
        "preprocessor_config": {},
    }.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    (folder / "tokenizer.json").write_text(Tokenizer(WordLevel({"a": 0, "b": 1}, "a")).to_str())
    return folder


@pytest.fixture
def hub(monkeypatch, unconverted):
    """Stands in for the download. Put an error in `failures` to have it raised once."""

    def download(model, name, revision, local_dir, token, tqdm_class):
        download.names.append(name)
        if download.failures and name == "model.safetensors":
            raise download.failures.pop()
        data = (unconverted / name).read_bytes()
        with tqdm_class(total=len(data), mininterval=0) as bar:
            Path(local_dir).mkdir(parents=True, exist_ok=True)
            Path(local_dir, name).write_bytes(data)
            bar.update(len(data))

    download.names, download.failures = [], []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return download


def test_a_model_is_fetched_once_with_progress_even_by_two_at_a_time(hub):
    parts = []
    with ThreadPoolExecutor() as pool:
        [folder] = set(pool.map(lambda _: model_folder("", parts.append), range(2)))
    assert hub.names.count("model.safetensors") == 1
    assert (parts[0], parts[-1]) == (0, 1)
    assert (folder / "model.bin").is_file()
    assert not list(folder.parent.rglob("*.safetensors"))


def test_without_leave_to_fetch_only_what_is_on_this_computer_is_used(hub, unconverted):
    with pytest.raises(NotFetchedError, match=r"openai/whisper-base \(290 MB\)"):
        model_folder(fetch=False)
    assert model_folder(str(unconverted), fetch=False).is_dir()
    assert not hub.names
    assert model_folder() == model_folder(fetch=False)


def test_a_download_sends_no_stored_token_and_no_telemetry(unconverted, tmp_path):
    """In a process of its own, since the library reads its variables as it is imported."""
    (tmp_path / "token").write_text("hf_stored")
    script = "from adapters.speech.whisper_store import model_folder; model_folder()"
    with closing(MockHub(unconverted)) as hub:
        others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        ours = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "AI_AGENT": "telltale"}
        subprocess.run([sys.executable, "-c", script], env=others | ours, check=True)
    files = {
        f"/openai/whisper-base/resolve/{DEFAULT_REVISION}/{path.name}"
        for path in unconverted.iterdir()
    }
    assert {path for path, _ in hub.requests} == files
    for _, headers in hub.requests:
        assert not {"authorization", "cookie"} & set(headers)
        assert re.fullmatch(r"unknown/None; hf_hub/\S+; python/\S+", headers["user-agent"])


def test_a_broken_download_says_so_and_is_tried_again(hub):
    hub.failures.append(ConnectionError("No route to host"))
    with pytest.raises(SpeechError, match=r"could not be fetched \(No route to host\)"):
        model_folder()
    assert (model_folder() / "model.bin").is_file()


def test_a_folder_is_converted_once_and_left_as_it_was(unconverted, hub):
    before = sorted(unconverted.iterdir())
    converted = model_folder(str(unconverted))
    assert model_folder(str(unconverted)) == model_folder(str(converted)) == converted
    assert sorted(unconverted.iterdir()) == before
    assert not hub.names


def test_a_bundled_model_comes_first(tmp_path, monkeypatch, hub):
    bundled = tmp_path / "speech-models-v1" / "openai--whisper-base"
    bundled.mkdir(parents=True)
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    assert model_folder() == bundled


def test_what_is_no_model_is_named_and_nothing_is_fetched(tmp_path, unconverted, hub):
    damaged = model_folder(str(unconverted))
    (damaged / "model.bin").write_bytes(b"\x06\0\0\0")
    (unconverted / "model.safetensors").write_bytes(b"damaged")
    for model, cause in [
        (tmp_path / "missing", "neither a folder nor a name"),
        (tmp_path, "lacks config.json"),
        (unconverted, "not Whisper's"),
        (damaged, "is damaged"),
    ]:
        with pytest.raises(SpeechError, match=cause):
            WhisperRecogniser(str(model)).load()
    assert not hub.names
