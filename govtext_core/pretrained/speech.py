"""Call recordings become a table of messages, through Whisper."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from govtext_core.i18n import N_, UserError, _
from govtext_core.pretrained.hub import fetch, reading
from govtext_core.progress import SILENT, Progress

DEFAULT_WHISPER = "openai/whisper-large-v3-turbo"
AUDIO_SUFFIXES = (".wav", ".mp3", ".m4a", ".aac", ".amr", ".flac", ".ogg", ".opus", ".wma")

_FORMATS = "wav,mp3,mov,aac,amr,flac,ogg,asf"  # no playlist, which could name other files and hosts
_RATE = 16_000
_FRAME = _RATE // 10
_WINDOW, _SHORTEST_WINDOW = 300, 200  # frames; Whisper hears 30 seconds at a time
_SILENCE = 0.001  # a frame's root mean square: 60 dB below full scale
_NO_SPEECH = 0.8


def transcribe(
    recordings: Sequence[Path],
    model: str = DEFAULT_WHISPER,
    language: str | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row for each recording. One that is silent or unreadable has no text, and a note that says which.

    `language` is a code such as "zh"; without one, each recording's own is detected.
    """
    if not recordings:
        raise UserError("Choose at least one recording.")
    if not find_spec("av"):
        raise UserError('Reading recordings needs an extra; install it with: pip install "govtext[speech]"')
    whisper = _Whisper(model, language, device, progress.part(0, 0.1))
    rows = []
    for number, path in enumerate(recordings):
        step = progress.part(0.1, 1).part(number / len(recordings), (number + 1) / len(recordings))
        step(N_("Transcribing recordings"))
        if (samples := _decode(path)) is None:
            rows.append((path.name, np.nan, "", _("The file cannot be read as audio.")))
        else:
            text = whisper.text(samples, step)
            rows.append(
                (path.name, round(len(samples) / _RATE, 1), text, "" if text else _("No speech was heard."))
            )
    if not any(text for _name, _seconds, text, _note in rows):
        raise UserError("No recording holds speech that can be read; check that they play.")
    columns = [_("Recording file name"), _("Duration (seconds)"), _("Transcript"), _("Recording note")]
    return pd.DataFrame(rows, columns=columns)


def _decode(path: Path) -> np.ndarray | None:
    """Mono at Whisper's rate, or None if the file is not audio."""
    import av

    resampler = av.AudioResampler("flt", "mono", _RATE)
    try:
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": _FORMATS}) as container:
            frames = [own for frame in container.decode(audio=0) for own in resampler.resample(frame)]
            frames += resampler.resample(None)
    except (av.FFmpegError, OSError, IndexError, ValueError):
        return None
    return np.concatenate([np.empty(0, np.float32), *(frame.to_ndarray()[0] for frame in frames)])


def _windows(samples: np.ndarray) -> Iterator[slice]:
    """Stretches of at most 30 seconds, cut in pauses. Whisper invents words for silence: it is left out."""
    loudness = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME).std(axis=1)
    hiss = np.quantile(loudness, 0.05) if len(loudness) else 0
    sounding, end = np.flatnonzero(loudness > max(_SILENCE, 1.5 * hiss)), 0
    while len(sounding := sounding[sounding >= end]):
        start = max(sounding[0] - 2, end)
        end = start + _WINDOW
        if end < len(loudness):
            pauses = np.convolve(loudness[start + _SHORTEST_WINDOW : end], np.ones(3), "valid")
            end = start + _SHORTEST_WINDOW + 1 + int(pauses.argmin())
        yield slice(start * _FRAME, end * _FRAME)


class _Whisper:
    def __init__(self, name: str, language: str | None, device: str, progress: Progress) -> None:
        import torch
        from transformers import WhisperConfig, WhisperForConditionalGeneration, WhisperProcessor

        accelerator = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        if device not in ("auto", "cpu", accelerator.type):
            raise UserError("torch finds no {device} device on this machine; choose cpu.", device=device)
        target = torch.device("cpu") if device == "cpu" else accelerator
        folder = fetch(name, progress)
        progress(N_("Loading the pretrained model"), 1)
        with reading(name):
            if WhisperConfig.get_config_dict(folder)[0].get("model_type") != "whisper":
                raise UserError("{name} is not a Whisper model.", name=name)
            self.processor = WhisperProcessor.from_pretrained(
                folder, local_files_only=True, trust_remote_code=False
            )
            self.model: Any = WhisperForConditionalGeneration.from_pretrained(
                folder,
                dtype=torch.float16 if target.type == "cuda" else torch.float32,
                attn_implementation="sdpa",
                use_safetensors=True,
                local_files_only=True,
                trust_remote_code=False,
            )
        self.model.to(target)
        marks = getattr(self.model.generation_config, "lang_to_id", {})  # an English-only model has none
        self.languages = {mark.strip("<|>"): number for mark, number in marks.items()}
        if language and language not in (self.languages or ["en"]):
            raise UserError(
                "{name} knows no language “{code}”; give a code such as zh.", name=name, code=language
            )
        self.language = language

    def text(self, samples: np.ndarray, progress: Progress) -> str:
        import torch
        from opencc import OpenCC

        torch.manual_seed(0)  # a stretch that comes out as nonsense is tried again by sampling
        pieces, language, config = [], self.language, self.model.generation_config
        for window in _windows(samples):
            progress(N_("Transcribing recordings"), window.start / len(samples))
            heard = self.processor(audio=samples[window], sampling_rate=_RATE, return_tensors="pt")
            features = heard.input_features.to(self.model.device, self.model.dtype)
            with torch.no_grad():
                encoded = self.model.get_encoder()(features)
                opening = torch.tensor([[config.decoder_start_token_id]], device=features.device)
                chances = (
                    self.model(encoder_outputs=encoded, decoder_input_ids=opening).logits[0, 0].softmax(0)
                )
            # Whisper's first token names the language, or says that nobody speaks.
            if chances[config.no_timestamps_token_id - 1] > _NO_SPEECH:
                continue
            spoken = language or max(
                self.languages, key=lambda code: chances[self.languages[code]], default=None
            )
            tokens = self.model.generate(
                encoder_outputs=encoded,
                **({"language": spoken, "task": "transcribe"} if self.languages else {}),
                temperature=(0.0, 0.4, 0.8),
                compression_ratio_threshold=1.35,
            )
            if piece := self.processor.decode(tokens[0], skip_special_tokens=True).strip():
                pieces.append(piece)
                language = spoken
        text = " ".join(pieces)
        return OpenCC("t2s").convert(text) if language in ("zh", "yue") else text
