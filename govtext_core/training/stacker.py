"""Learns a router's stacker: its readers from the model's own rows, and its weights out of fold."""

from dataclasses import replace
from itertools import chain, combinations

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.follow_ups import quotable
from govtext_core.corpus.places import named_places
from govtext_core.models.blending import blend_weights
from govtext_core.models.contract import HeldOut, softmax
from govtext_core.progress import Progress
from govtext_core.routing.calibration import fit_temperature
from govtext_core.routing.clues import INPUTS, REQUEST, EarlierOrders, clue_texts
from govtext_core.routing.readers import Reader
from govtext_core.routing.stacking import Clues, Evidence, Stacker, place_reader, with_clue
from govtext_core.routing.units import Units
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation, joined

_FEWEST_EXAMPLES = 10  # for a reader
_FEWEST_FOLLOW_UPS = 5
# Where weights start, by the first word of their source. They are round figures near those of a real hotline.
_START = {"model": 1, "share": 1, "size": 0, "level": 0, "named": 1, "place": 0.5, "earlier": 3}


def learn_stacker(
    corpus: Corpus,
    learned: pd.DataFrame,
    unlabelled: pd.DataFrame,
    held_out: HeldOut,
    units: Units,
    inputs: tuple[str, ...],
    preparation: Preparation,
    seed: int,
    progress: Progress,
) -> tuple[Stacker, Evidence] | None:
    """Returns the stacker and its evidence on the held-out rows, or None if there is only the text.

    `learned` and `unlabelled` are prepared, and have no copies. `held_out` is the model's, calibrated.
    """
    targets = pd.Series(pd.Index(units.names).get_indexer(learned["label"]), learned.index)
    examples = _place_examples(corpus, pd.concat([learned, unlabelled]), units)
    for clue in [REQUEST] * preparation.cuts_requests + [INPUTS] * bool(inputs):
        texts = clue_texts(clue, corpus.messages.loc[learned.index], inputs, preparation)
        examples[clue] = with_clue(learned, texts).assign(label=units.function_numbers[targets])
    earlier_orders = _earlier_orders(corpus, targets)
    if not (examples or units.levels or earlier_orders or units.shared()):
        return None

    readers, out_of_fold = {}, {}
    classes = {place_reader(level): len(places) for level, places in units.levels.items()}
    for number, (name, own) in enumerate(examples.items()):
        asked = (learned if name in classes else own).loc[held_out.rows]
        step = progress.part(number / len(examples), (number + 1) / len(examples))
        count = classes.get(name, len(set(units.functions)))
        readers[name], out_of_fold[name] = Reader.learn(own, count, asked, preparation, seed, step)

    stacker = Stacker(units, inputs, readers, earlier_orders, {})
    earlier_units = corpus.earlier_rows.map(targets).reindex(held_out.rows).fillna(-1).to_numpy(int)
    messages, prepared = corpus.messages.loc[held_out.rows], learned.loc[held_out.rows]
    evidence = stacker.evidence(messages, prepared, held_out.probabilities, earlier_units, out_of_fold)
    answers = targets[held_out.rows].to_numpy()
    weights = {clues: _weights(evidence, clues, answers) for clues in subsets(stacker.clues)}
    return replace(stacker, weights=weights), evidence


def subsets(clues: Clues) -> list[Clues]:
    return list(chain.from_iterable(combinations(clues, size) for size in range(len(clues) + 1)))


def _place_examples(corpus: Corpus, prepared: pd.DataFrame, units: Units) -> dict[str, pd.DataFrame]:
    """Returns, for each level's reader, the messages whose place is known, with its number as their label.

    The unit that handled a message says where it was. Failing that, its place columns do, or its own words.
    """
    if not units.levels:
        return {}
    places, examples = list(chain.from_iterable(units.levels.values())), {}
    of_unit = dict(zip(units.names, units.places, strict=True))
    columns = corpus.place_columns.loc[prepared.index]
    addresses = normalise([" ".join(cells) for cells in columns.to_numpy().tolist()])
    sources = (
        [of_unit.get(label, ()) for label in prepared["label"].tolist()],
        named_places(addresses, places),
        named_places(joined(prepared), places),
    )
    for level in units.levels:
        by_unit, by_columns, by_text = (units.place_numbers(source, level) for source in sources)
        numbers = np.select([by_unit >= 0, by_columns >= 0], [by_unit, by_columns], by_text)
        if (numbers >= 0).sum() >= _FEWEST_EXAMPLES:
            examples[place_reader(level)] = prepared.assign(label=numbers)[numbers >= 0]
    return examples


def _earlier_orders(corpus: Corpus, targets: pd.Series) -> EarlierOrders | None:
    follow_ups = corpus.earlier_rows[corpus.earlier_rows.index.isin(targets.index)]
    if follow_ups.isin(targets.index).sum() < _FEWEST_FOLLOW_UPS:
        return None
    numbers = quotable(corpus.text(corpus.roles.id)[targets.index]).drop_duplicates(keep=False)
    return EarlierOrders.of(numbers, targets[numbers.index].to_numpy())


def _weights(evidence: Evidence, clues: Clues, targets: np.ndarray) -> dict[str, float]:
    """Returns calibrated weights for messages with just these clues, from all the rows that have them."""
    rows = evidence.rows_with_just(clues, hidden=evidence.has_clue.keys() - set(clues))
    sources = evidence.under(clues)
    scores = [evidence.scores[name][rows] for name in sources]
    # A clue's reader sees the text too, so it shares the model's weight.
    halves = dict.fromkeys(["model", *clues], 1 / (1 + len(clues)))
    start = [halves.get(name, _START.get(name.partition(" ")[0], 1)) for name in sources]
    weights = blend_weights(scores, targets[rows], start)
    total = np.sum([weight * own for weight, own in zip(weights, scores, strict=True)], axis=0)
    weights = weights / fit_temperature(HeldOut(softmax(total), targets[rows]))
    return dict(zip(sources, weights.tolist(), strict=True))
