"""Call recordings become a table of messages, through Whisper."""

from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from govtext_core.i18n import N_, UserError, _
from govtext_core.pretrained import Device
from govtext_core.pretrained.audio import RATE, Sound, read_sound, speech_windows
from govtext_core.pretrained.hub import fetch, reading
from govtext_core.progress import SILENT, Progress

DEFAULT_WHISPER = "openai/whisper-large-v3-turbo"
AUDIO_SUFFIXES = (".wav", ".mp3", ".m4a", ".aac", ".amr", ".flac", ".ogg", ".opus", ".wma")

_GPU_BATCH = 8  # windows
_NO_SPEECH = 0.8  # the chance above which a model that can tell is believed
_SURE_OF_LANGUAGE = 0.8  # the chance from which a window keeps its own language, whatever the call's is
_TEMPERATURES = (0.0, 0.4, 0.8)

_Window = tuple[np.ndarray, str | None]  # samples, and their language if it is known


def transcribe(
    recordings: Sequence[Path],
    model: str = DEFAULT_WHISPER,
    language: str | None = None,
    device: Device = "auto",
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Return a row for each recording: its name, its length, its text, and a note if anything is amiss.

    `language` is a code such as "zh"; without one, it is detected, and may change within a recording.
    """
    if not recordings:
        raise UserError("Choose at least one recording.")
    if not (find_spec("av") and find_spec("silero_vad")):
        raise UserError('Reading recordings needs an extra; install it with: pip install "govtext[speech]"')
    whisper = _Whisper(model, language, device, progress.part(0, 0.1))
    rows = []
    for number, path in enumerate(recordings):
        step = progress.part(0.1, 1).part(number / len(recordings), (number + 1) / len(recordings))
        step(N_("Transcribing recordings"))
        sound = read_sound(path)
        text = whisper.text(speech_windows(sound.samples), step)
        rows.append((path.name, round(len(sound.samples) / RATE, 1) or np.nan, text, _note(sound, text)))
    if not any(text for _name, _seconds, text, _note in rows):
        raise UserError("No recording holds speech that can be read; check that they play.")
    columns = [_("Recording file name"), _("Duration (seconds)"), _("Transcript"), _("Recording note")]
    return pd.DataFrame(rows, columns=columns)


def _note(sound: Sound, text: str) -> str:
    if sound.is_damaged and not len(sound.samples):
        return _("The file cannot be read as audio.")
    if sound.is_damaged:
        return _("Part of the file is damaged; the rest was transcribed.")
    return "" if text else _("No speech was heard.")


class _Heard(NamedTuple):
    """What Whisper made of one window."""

    text: str | None  # None while its language is in doubt
    languages: np.ndarray  # the chance of each


class _Whisper:
    def __init__(self, name: str, language: str | None, device: Device, progress: Progress) -> None:
        import torch
        from transformers import WhisperConfig, WhisperForConditionalGeneration, WhisperProcessor

        from govtext_core.pretrained.devices import Shrinking, torch_device

        target = torch_device(device)
        self.batch, self.shrinking = 1 if target.type == "cpu" else _GPU_BATCH, Shrinking()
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
                weights_only=True,
                local_files_only=True,
                trust_remote_code=False,
            )
        Shrinking().run(lambda size: self.model.to(target), 1)  # for its sentence, if the model does not fit
        marks = getattr(self.model.generation_config, "lang_to_id", {})  # an English-only model has none
        self.languages = {mark.strip("<|>"): number for mark, number in marks.items()}
        if language and language not in (self.languages or ["en"]):
            raise UserError(
                "{name} knows no language “{code}”; give a code such as zh.", name=name, code=language
            )
        self.language = language

    def text(self, windows: list[np.ndarray], progress: Progress) -> str:
        """A window whose language is unclear waits until the rest of the call can be weighed in."""
        import torch

        torch.manual_seed(0)  # a window that ends in a loop is tried again by sampling
        heard = self._heard([(window, self.language) for window in windows], progress.part(0, 0.8))
        in_call = sum(len(window) * one.languages for window, one in zip(windows, heard, strict=True))
        unclear = {
            at: (windows[at], list(self.languages)[(one.languages * in_call).argmax()])
            for at, one in enumerate(heard)
            if one.text is None
        }
        for at, one in zip(unclear, self._heard([*unclear.values()], progress.part(0.8, 1)), strict=True):
            heard[at] = one
        return " ".join(one.text for one in heard if one.text)

    def _heard(self, windows: list[_Window], progress: Progress) -> list[_Heard]:
        heard: list[_Heard] = []
        while len(heard) < len(windows):
            progress(N_("Transcribing recordings"), len(heard) / len(windows))
            heard += self.shrinking.run(partial(self._first, windows[len(heard) :]), self.batch)
        return heard

    def _first(self, windows: list[_Window], count: int) -> list[_Heard]:
        """Transcribe the first `count` windows as one batch."""
        import torch

        config, device = self.model.generation_config, self.model.device
        sounds, known = zip(*windows[:count], strict=True)
        features = self.processor(audio=list(sounds), sampling_rate=RATE, return_tensors="pt")
        with torch.no_grad():
            states = self.model.get_encoder()(features.input_features.to(device, self.model.dtype))[0]
            opening = torch.full((len(states), 1), config.decoder_start_token_id, device=device)
            logits = self.model(encoder_outputs=(states,), decoder_input_ids=opening).logits[:, 0]
        # Whisper's first token names the language, or says that nobody speaks.
        chances = logits.float().softmax(1).cpu().numpy()
        speaks = chances[:, config.no_timestamps_token_id - 1] <= _NO_SPEECH
        languages = chances[:, list(self.languages.values())] * speaks[:, None]
        spoken = {
            at: known[at] or self._clear_language(languages[at]) for at in np.flatnonzero(speaks).tolist()
        }
        texts = self._written(states, {at: code for at, code in spoken.items() if code})
        return [_Heard(texts.get(at) if speaks[at] else "", languages[at]) for at in range(len(states))]

    def _clear_language(self, chances: np.ndarray) -> str | None:
        if not self.languages:
            return "en"
        is_clear = chances.max() >= _SURE_OF_LANGUAGE * chances.sum()
        return list(self.languages)[chances.argmax()] if is_clear else None

    def _written(self, states: Any, spoken: dict[int, str]) -> dict[int, str]:
        """Write out the encoded windows that `spoken` gives a language for.

        Only text that runs to the limit is tried again. Whisper's own test, how well the text compresses,
        also rejects an announcement that is really repeated, and much ordinary Chinese.
        """
        from opencc import OpenCC
        from transformers.modeling_outputs import BaseModelOutput

        texts: dict[int, str] = {}
        waiting = list(spoken)
        for temperature in _TEMPERATURES:
            if not waiting:
                break
            task = (
                {"language": [spoken[at] for at in waiting], "task": "transcribe"} if self.languages else {}
            )
            tokens = self.model.generate(
                encoder_outputs=BaseModelOutput(states[waiting]),
                temperature=temperature,
                force_unique_generate_call=True,
                **task,
            )
            texts |= zip(waiting, self.processor.batch_decode(tokens, skip_special_tokens=True), strict=True)
            has_ended = (tokens[:, -1] == self.model.generation_config.eos_token_id).tolist()
            waiting = [at for at, ended in zip(waiting, has_ended, strict=True) if not ended]
        simplified = OpenCC("t2s").convert
        return {
            at: (simplified(text) if spoken[at] in ("zh", "yue") else text).strip()
            for at, text in texts.items()
        }
