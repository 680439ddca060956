"""A recording's sound, and the stretches of it in which somebody speaks."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

RATE = 16_000  # Whisper's
_FORMATS = "wav,mp3,mov,aac,amr,flac,ogg,asf"  # no playlist, which could name other files and hosts
_WINDOW_SECONDS = 30  # Whisper hears so much at a time
_HANDOVER_SECONDS = 3  # after so long a pause, somebody else may speak, in another language


class Sound(NamedTuple):
    samples: np.ndarray  # mono, at RATE
    is_damaged: bool


def read_sound(path: Path) -> Sound:
    """Decode all that can be decoded: a damaged packet costs only its own fraction of a second."""
    import av

    faults, parts, is_damaged = (av.FFmpegError, OSError, IndexError, ValueError), [], False

    def frames() -> Iterator[Any]:
        nonlocal is_damaged
        try:
            with (
                path.open("rb") as file,
                av.open(file, "r", options={"format_whitelist": _FORMATS}) as source,
            ):
                for packet in source.demux(audio=0):
                    try:
                        yield from packet.decode()
                    except faults:
                        is_damaged = True
        except faults:
            is_damaged = True

    # Files that were joined may differ in rate or channels, and a resampler takes one form only.
    for _, alike in groupby(frames(), lambda frame: (frame.rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", "mono", RATE)
        parts += [own.to_ndarray()[0] for frame in alike for own in resampler.resample(frame)]
        parts += [own.to_ndarray()[0] for own in resampler.resample(None)]
    return Sound(np.concatenate([np.empty(0, np.float32), *parts]), is_damaged)


def speech_windows(samples: np.ndarray) -> list[np.ndarray]:
    """Return the speech alone, in pieces of at most 30 seconds that end in pauses.

    Whisper invents words for silence and music, and its default model never says that nobody speaks.
    """
    import torch

    detector = _detector()  # before the import below, for the sake of torch's threads
    from silero_vad import get_speech_timestamps

    stretches = get_speech_timestamps(
        torch.from_numpy(samples),
        detector,
        max_speech_duration_s=_WINDOW_SECONDS,
        min_silence_duration_ms=1000 * _HANDOVER_SECONDS,
        speech_pad_ms=400,
    )
    return [samples[stretch["start"] : stretch["end"]] for stretch in stretches]


@cache
def _detector() -> Any:
    """Silero's voice activity detector, whose weights are inside its package."""
    import torch

    threads = torch.get_num_threads()
    from silero_vad import load_silero_vad

    torch.set_num_threads(threads)  # importing it leaves torch with one
    return load_silero_vad()
