"""Incidents: bursts of messages about one thing in one place.

Time is measured in messages: a stretch of time is as long as the share of all messages that came in it. So a
busy morning, a quiet night and the ragged end of an export neither make a burst nor hide one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import bdtrc

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.groups import Groups, as_name, describe
from govtext_core.explore.message_vectors import holders
from govtext_core.explore.phrase_vectors import Phrases, opening_texts
from govtext_core.explore.place_names import Places
from govtext_core.explore.voices import voices
from govtext_core.explore.word_lists import listed_words
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress

_LONGEST = np.timedelta64(7, "D")  # what goes on for longer is a standing matter
_LONGEST_PAUSE = np.timedelta64(2, "D")
_TO_MIDNIGHT = np.timedelta64(24 * 3600 - 1, "s")
_ANY_SUBJECT = -1
_MOST_COMPARED = 200  # messages of a burst, with which each of its messages is compared
# These were set on the bursts that bench/incidents.py plants with --tuning.
_FEWEST = 3  # voices in a burst
_FEWEST_UNLIKE = 5  # messages in one whose messages mostly share nothing but the place
_PAUSES = (0.5, 1.5)  # that end a run, in mean pauses between such messages; each is tried
_STOCK = 0.05  # a phrase that this share of the messages usually hold is no subject
_STRAY = 0.02  # the share of a subject's messages elsewhere that might as well have been about this place
_CHANCE, _CHANCE_OF_FEWEST = 0.01, 0.001  # of so tight a run, at most; the smallest runs are very many
_RISE = 5  # times the expected number, at least
_ALIKE, _ALIKE_IN_A_DISTRICT = 0.1, 0.2  # the similarity between a burst's messages, at least
_WIDE = 0.02  # a place that this share of the messages name counts as a district
# With that share of a place's messages in so brief a share of the time, their wording may differ.
_ONLY_THEN, _BRIEF = 0.75, 0.15


class _Burst(NamedTuple):
    strength: float
    messages: np.ndarray


@dataclass(frozen=True)
class _Stream:
    """The messages that have a time, the earliest first. A message is its position here."""

    times: np.ndarray
    voices: np.ndarray
    subjects: csr_array  # the messages' vectors, without stock phrases, numbers or the names of places
    totals: np.ndarray  # messages on each subject

    def share(self, first: np.ndarray, last: np.ndarray, own: np.ndarray | int) -> np.ndarray:
        """Return the share of the messages, other than a run's `own`, that came from `first` to `last`."""
        since = np.searchsorted(self.times, self.times[first])
        ends = self.times[last]
        is_dated_only = ends == ends.astype("datetime64[D]")  # so it may have come at any hour of its day
        until = np.searchsorted(self.times, ends + is_dated_only * _TO_MIDNIGHT, side="right")
        return (until - since - own + 1) / (len(self.times) - own + 2)

    def likeness(self, messages: np.ndarray, burst: np.ndarray) -> np.ndarray:
        """Return each message's mean similarity to those of the burst that are in another voice."""
        others = burst[:: len(burst) // _MOST_COMPARED + 1]
        differs = self.voices[messages, None] != self.voices[others]
        similarity = (self.subjects[messages] @ self.subjects[others].T).toarray()
        return (similarity * differs).sum(axis=1) / differs.sum(axis=1).clip(1)

    def between(self, messages: np.ndarray, first: np.datetime64, last: np.datetime64) -> np.ndarray:
        return messages[(self.times[messages] >= first) & (self.times[messages] <= last)]


def find_incidents(corpus: Corpus, progress: Progress = SILENT) -> Groups:
    """Find the bursts among the messages that have a time. The lowest number is the most pressing."""
    progress(N_("Looking for incidents"))
    texts = opening_texts(corpus, corpus.times.notna())
    places = Places.of(corpus, texts)
    unnumbered = places.without_names.str.replace(r"\d+[号栋期年月日时点分]?", "  ", regex=True)
    phrases = Phrases.of(corpus.preparation, unnumbered, progress.part(0.3, 0.6))
    subjects = phrases.vectors[:, np.flatnonzero(~phrases.is_stock(_STOCK))]
    times, voice = (column[texts.index].to_numpy() for column in (corpus.times, voices(corpus)))
    stream, bursts = _Stream(times, voice, subjects, holders(subjects)), []
    named = pd.Series(texts.index.get_indexer(places.mentions.index), places.mentions.to_numpy())
    named = named[named.groupby(level=0).transform("size") >= _FEWEST].sort_values().groupby(level=0)
    for at, (place, messages) in enumerate(named):
        progress(N_("Looking for incidents"), 0.6 + 0.4 * at / len(named))
        for strength, burst in _bursts(stream, messages.to_numpy()):
            # A place column often says where the caller lives, or holds a default, so it counts for half.
            written = np.mean([place in text for text in texts.iloc[burst]])
            bursts.append(_Burst(strength * (1 + written) / 2, burst))
    groups = _strongest_apart(bursts, texts.index)
    members, terms = describe(corpus, phrases, groups)
    where = places.shared(groups)
    names = [_names(corpus, where[group], shared) for group, shared in terms.items()]
    table = pd.DataFrame(names, terms.index, ["title", "place"], dtype="str")
    table = table[(table["title"] != table["place"]) | (groups.value_counts()[terms.index] >= _FEWEST_UNLIKE)]
    return Groups(members[members["group"].isin(table.index)], table)


def _names(corpus: Corpus, place: str, terms: list[str]) -> tuple[str, str]:
    """Return a title and a place. The title has the place, and the two best terms that add to it."""
    nearby = listed_words(corpus.language, "followers")
    telling = [term for term in terms if term not in place and term not in nearby]
    return as_name(corpus, [place, *telling[:2]]), as_name(corpus, [place])


def _bursts(stream: _Stream, messages: np.ndarray) -> Iterator[_Burst]:
    """Yield the runs of one place's messages that are too tight for chance, and tell of one thing."""
    held = stream.subjects[messages].tocoo()
    subjects = np.append(np.full(len(messages), _ANY_SUBJECT), held.col)
    uses = np.append(messages, messages[held.row])
    # In the order of subject and time, with a voice's first message on a subject alone.
    firsts = np.unique(subjects * 2**32 + stream.voices[uses], return_index=True)[1]
    firsts = firsts[np.lexsort((uses[firsts], subjects[firsts]))]
    runs = {run for pause in _PAUSES for run in _tight_runs(stream, subjects[firsts], uses[firsts], pause)}
    is_wide = len(messages) > max(_WIDE * len(stream.times), 50)
    for subject, first, last, expected, share in sorted(runs):
        first, last = stream.times[[first, last]]
        burst = stream.between(uses[subjects == subject], first, last)
        if len(burst) < _ONLY_THEN * len(messages) or share > _BRIEF:
            likeness = stream.likeness(burst, burst)
            typical = np.median(likeness)
            if typical < (_ALIKE_IN_A_DISTRICT if is_wide else _ALIKE):
                continue
            burst = burst[likeness >= typical / 4]
            around = np.setdiff1d(stream.between(messages, first - 2 * _LONGEST, last + 2 * _LONGEST), burst)
            if (stream.likeness(around, burst) >= typical / 2).sum() >= len(burst):
                continue  # as many came before and after it, so it is a standing matter
        if (count := len(set(stream.voices[burst]))) >= _FEWEST:
            yield _Burst((count - expected) * (1 - share) ** 2, burst)


def _tight_runs(
    stream: _Stream, subjects: np.ndarray, messages: np.ndarray, pause: float
) -> Iterator[tuple[int, int, int, float, float]]:
    """Yield each run's subject, first and last message, expected size, and share of the time."""
    totals = np.searchsorted(subjects, subjects, side="right") - np.searchsorted(subjects, subjects)
    gaps = np.diff(stream.times[messages])
    is_close = (gaps == 0) | (stream.share(messages[:-1], messages[1:], 2) * totals[1:] <= pause)
    goes_on = (np.diff(subjects) == 0) & (gaps <= _LONGEST_PAUSE) & is_close
    starts = np.flatnonzero(np.append(True, ~goes_on))
    sizes = np.diff(starts, append=len(messages))
    starts, sizes = starts[sizes >= _FEWEST], sizes[sizes >= _FEWEST]
    subject, first, last = subjects[starts], messages[starts], messages[starts + sizes - 1]
    share = stream.share(first, last, sizes)
    everywhere = np.append(stream.totals, 0)[subject]
    usual = totals[starts] + np.round(_STRAY * (everywhere - totals[starts]).clip(0)).astype(int)
    expected = (usual - sizes) * share / (1 - share)
    # A run could have begun at any of the usual messages, and a busy place has more subjects to try.
    tries = (usual - sizes + 1) * totals[0] / sizes
    allowed = np.where(sizes > _FEWEST, _CHANCE, _CHANCE_OF_FEWEST)
    tight = (tries * bdtrc(sizes - 2, usual - 1, share) <= allowed) & (sizes >= _RISE * expected)
    tight &= stream.times[last] - stream.times[first] <= _LONGEST
    return zip(*(column[tight].tolist() for column in (subject, first, last, expected, share)), strict=True)


def _strongest_apart(bursts: list[_Burst], rows: pd.Index) -> pd.Series:
    """Number the bursts from the strongest. One is found under many phrases, so it is kept only once."""
    groups, count = np.full(len(rows), -1), 0
    for burst in sorted(bursts, key=lambda burst: -burst.strength):
        if (groups[burst.messages] < 0).all():
            groups[burst.messages], count = count, count + 1
    return pd.Series(groups, rows)[groups >= 0]
