"""Transcription, on speech that espeak-ng makes."""

import shutil
import subprocess

import numpy as np
import pytest
import torch

from govtext_core import i18n
from govtext_core.i18n import UserError
from govtext_core.pretrained import audio, speech
from govtext_core.pretrained.hub import fetch
from govtext_core.progress import SILENT
from govtext_core.tables.roles import guess_roles
from govtext_core.text.normalising import normalise

av = pytest.importorskip("av")
pytest.importorskip("silero_vad")
RATE = 16_000


@pytest.fixture(scope="module")
def whisper():
    try:
        return str(fetch("openai/whisper-tiny"))
    except UserError:
        pytest.skip("the hub cannot be reached")


@pytest.fixture
def say(tmp_path):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")

    def spoken(text, voice="en-us"):
        subprocess.run(["espeak-ng", "-v", voice, "-s", "140", "-w", tmp_path / "said.wav", text], check=True)
        return audio.read_sound(tmp_path / "said.wav").samples

    return spoken


def record(path, channels, codec="pcm_s16le", rate=RATE):
    layout = "mono" if len(channels) == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), "fltp", layout)
    frame.sample_rate = RATE
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def test_calls_in_any_form_become_a_corpus(whisper, say, tmp_path):
    first, last = say("The street light near my house is broken."), say("Please help me, we have no money.")
    (tmp_path / "broken.mp3").write_text("not audio")
    recordings = [
        record(tmp_path / "电话.wav", [first], "pcm_mulaw", 8000),
        # Not 44,100 Hz: at the default bit rate, PyAV 19.2 cannot finish writing such a file.
        record(tmp_path / "stereo.mp3", [0 * last, last], "libmp3lame", 48_000),
        record(tmp_path / "long.m4a", [np.concatenate([first, np.zeros(31 * RATE), last])], "aac"),
        record(tmp_path / "silent.wav", [np.zeros(3 * RATE)]),
        record(tmp_path / "hiss.wav", [np.random.default_rng(0).normal(0, 0.02, 3 * RATE)]),
        tmp_path / "broken.mp3",
    ]
    table = speech.transcribe(recordings, whisper, None, "cpu")
    names, seconds, texts, notes = (table[column].tolist() for column in table)
    assert names == [path.name for path in recordings]
    assert seconds[0] == pytest.approx(len(first) / RATE, abs=0.1)
    assert "house" in texts[0] and "money" in texts[1]
    assert "house" in texts[2] and "money" in texts[2]
    assert texts[3:] == ["", "", ""]
    assert notes == ["", "", "", *2 * ["No speech was heard."], "The file cannot be read as audio."]
    assert guess_roles(table).model_dump(exclude_defaults=True) == {"body": "Transcript"}


def test_chinese_comes_out_simplified_under_chinese_headings(whisper, say, tmp_path):
    words = say("wo3 men5 mei2 you3 shui3, qing3 ni3 men5 chu3 li3 zhe4 ge4 wen4 ti2.", "cmn-latn-pinyin")
    token = i18n.language.set("zh")
    try:
        table = speech.transcribe([record(tmp_path / "call.wav", [words])], whisper, "zh", "cpu")
    finally:
        i18n.language.reset(token)
    assert guess_roles(table).model_dump(exclude_defaults=True) == {"body": "通话内容"}
    characters = [letter for letter in table["通话内容"][0] if "一" <= letter <= "\u9fff"]
    assert "们" in characters
    assert normalise(characters) == characters


def test_long_speech_is_cut_in_its_pauses_and_none_is_lost(say):
    samples = np.tile(say("The lift has been out of order for a week."), 23)
    windows = audio.speech_windows(samples)
    assert len(windows) > 2 and all(len(window) <= 30 * RATE for window in windows)
    assert sum((window**2).sum() for window in windows) == pytest.approx((samples**2).sum(), 1e-3)
    assert all(abs(window[-200:]).max() < 0.01 for window in windows)


def melody(seconds):
    """Plucked chords with overtones, as on hold."""
    time, random = np.arange(RATE // 2) / RATE, np.random.default_rng(0)
    pitches = 220 * 2 ** (random.choice([0, 2, 4, 7, 9, 12], (2 * seconds, 2)) / 12)
    tones = np.sin(2 * np.pi * pitches[..., None, None] * np.arange(1, 5)[:, None] * time)
    return (0.04 * tones.sum(axis=(1, 2)) * np.exp(-4 * time)).ravel().astype(np.float32)


def test_music_ringing_and_hum_never_reach_whisper(say):
    time = np.arange(10 * RATE) / RATE
    ringing = 0.3 * np.sin(2 * np.pi * 450 * time) * (time % 5 < 1)
    hum = 0.05 * np.sin(2 * np.pi * 50 * time) + np.random.default_rng(0).normal(0, 0.01, len(time))
    for sound in (melody(10), ringing, hum, 0 * time):
        assert audio.speech_windows(sound.astype(np.float32)) == []
    words = say("The street light near my house is broken.")
    [window] = audio.speech_windows(np.concatenate([melody(10), words, melody(10)]))
    assert len(window) == pytest.approx(len(words), abs=3 * RATE)  # of 20 seconds of music


def test_a_damaged_file_keeps_what_can_be_decoded(say, tmp_path):
    words = say("The street light near my house is broken.")
    one = record(tmp_path / "one.mp3", [words], "libmp3lame", 48_000).read_bytes()
    other = record(tmp_path / "other.mp3", [words, words], "libmp3lame", 16_000).read_bytes()
    flac = record(tmp_path / "one.flac", [words], "flac").read_bytes()
    files = {"joined.mp3": (one + other, 2), "twice.mp3": (one + one, 2), "short.flac": (flac[:-900], 1)}
    for name, (content, times) in files.items():
        (tmp_path / name).write_bytes(content)
        assert len(audio.read_sound(tmp_path / name).samples) == pytest.approx(times * len(words), rel=0.2)


def test_a_greeting_a_repeated_announcement_and_another_language(whisper, say, tmp_path, monkeypatch):
    announcement = np.tile(say("Thank you for calling. Please hold the line."), 4)
    call = say("Buenos días. No tenemos agua en mi casa desde el lunes, y necesitamos ayuda por favor.", "es")
    path = record(tmp_path / "call.wav", [np.concatenate([announcement, melody(5), call, melody(4), call])])
    sizes, first = [], speech._Whisper._first

    def on_a_small_card(self, windows, count):
        self.batch = 8
        sizes.append(count)
        if count > 2:
            raise torch.OutOfMemoryError
        return first(self, windows, count)

    monkeypatch.setattr(speech._Whisper, "_first", on_a_small_card)
    [text] = speech.transcribe([path], whisper, None, "cpu")["Transcript"]
    assert "calling" in text and text.count("casa") == 2
    assert sizes[:4] == [1, 8, 4, 2]


def test_mistakes_are_explained(whisper, tmp_path, monkeypatch):
    (empty := tmp_path / "empty.wav").touch()
    with pytest.raises(UserError, match="No recording holds speech"):
        speech.transcribe([empty, record(tmp_path / "click.wav", [np.ones(10)])], whisper, None, "cpu")
    with pytest.raises(UserError, match="knows no language"):
        speech.transcribe([empty], whisper, "中文", "cpu")
    monkeypatch.setattr(speech, "find_spec", lambda name: None)
    with pytest.raises(UserError, match="pip install"):
        speech.transcribe([empty], whisper, None, "cpu")


def test_text_that_never_ends_is_tried_again(whisper, say, monkeypatch):
    model, temperatures = speech._Whisper(whisper, "en", "cpu", SILENT), []
    generate = model.model.generate

    def cut_off_once(temperature, **options):
        temperatures.append(temperature)
        return generate(temperature=temperature, max_new_tokens=40 if temperature else 2, **options)

    monkeypatch.setattr(model.model, "generate", cut_off_once)
    assert len(model.text([say("Please help me, we have no money.")], SILENT).split()) > 4
    assert temperatures == [0, 0.4]
