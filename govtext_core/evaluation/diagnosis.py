"""Why each misrouted message went astray, from the classes' names and sizes, its text and its precedents."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation import causes, unit_names
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.precedents import precedents
from govtext_core.evaluation.telling_terms import says_little

# The thresholds were chosen on planted cases (bench/causes.py) and by reading a hotline's misroutes.
# The first four are shares of a message's precedents, each of which counts by its similarity.
_NEARLY_ALL, _MOST, _MANY, _HARDLY_ANY = 0.7, 0.5, 0.3, 0.1
_FEWEST = 3  # precedents that can outvote a label, and messages that make an overlap
_OFTEN = 0.05  # of a function's messages have many precedents in another, if the two overlap
_READ_OF_A_FUNCTION, _MOST_READ = 100, 5000
_SURE, _LIKELY = 0.9, 0.5  # a model's confidence
_HARD_TO_TELL_APART = 0.2  # of the smaller class's messages go astray between the two


def diagnosed(assignments: Assignments) -> Assignments:
    """Add `cause` to the misrouted rows, and `small_class` where a class has too few examples.

    Diagnose before choosing a period or a department: some causes rest on all of a pair's messages.
    """
    table, astray = assignments.table, assignments.astray
    if astray.empty:
        return replace(assignments, table=table.assign(cause="", small_class=""))
    labels = _labels(assignments)
    votes = _votes(assignments, labels)
    is_small = _are_small(assignments, labels)
    by_name = _by_name(assignments, labels)

    is_outvoted = (votes["predicted"] >= _MOST) & (votes["label"] < _HARDLY_ANY)
    if "confidence" in astray:
        is_outvoted |= (astray["confidence"] > _SURE) & (votes["predicted"] > 2 * votes["label"])
        is_outvoted &= astray["confidence"] > _LIKELY
    # A label that a person chose with the message in front of them is not in doubt.
    decided = assignments.corpus.labels[list(assignments.corpus.corrections)]
    is_outvoted &= decided.reindex(astray.index) != astray["label"]
    overlaps = _overlapping(assignments, labels) & (votes["function"] >= _HARDLY_ANY)

    # The first that fits is the cause. A small class has no precedents, so it must not be outvoted.
    rules = [
        (by_name == causes.TWO_NAMES, causes.TWO_NAMES),
        (by_name == causes.WRONG_PLACE, causes.WRONG_PLACE),
        (by_name == causes.WRONG_LEVEL, causes.WRONG_LEVEL),
        (says_little(assignments.corpus, astray.index) & (votes["leader"] < _NEARLY_ALL), causes.TOO_SHORT),
        (is_small["label"], causes.TOO_FEW),
        (is_outvoted & (votes["against"] >= _FEWEST), causes.WRONG_LABEL),
        (by_name == causes.CATCH_ALL, causes.CATCH_ALL),
        (is_small["predicted"], causes.TOO_FEW),
        (overlaps, causes.OVERLAP),
        (votes["label"] >= _MOST, causes.SLIP),
    ]
    fits, names = zip(*rules, strict=True)
    found = pd.DataFrame({"cause": np.select(fits, names, causes.UNCLEAR)}, astray.index)
    small = astray["label"].where(is_small["label"], astray["predicted"])
    found["small_class"] = small.where(found["cause"] == causes.TOO_FEW, "")
    return replace(assignments, table=table.assign(**found.reindex(table.index, fill_value="")))


def _labels(assignments: Assignments) -> pd.Series:
    """Give every original's label, spelled as the assignments spell it."""
    corpus = assignments.corpus
    labels = assignments.table["label"].reindex(corpus.table.index).fillna(corpus.labels)
    return labels[(labels != "") & ~corpus.is_copy]


def _votes(assignments: Assignments, labels: pd.Series) -> pd.DataFrame:
    """Share each row's precedents out: to its `label`, to its `predicted` and to the `leader` among classes.

    `function` is the share of `predicted`'s function in any place; `against` counts those of `predicted`.
    """
    astray = assignments.astray
    found = precedents(assignments.corpus, astray.index)
    row, went_to = found["row"], labels.reindex(found["precedent"]).to_numpy()
    weight = found["share"]
    agrees = {side: went_to == astray.loc[row, side].to_numpy() for side in ("label", "predicted")}
    functions = assignments.functions
    agrees["function"] = (
        functions.reindex(went_to).to_numpy() == functions[astray.loc[row, "predicted"]].to_numpy()
    )
    votes = pd.DataFrame({side: weight * agrees[side] for side in agrees} | {"against": agrees["predicted"]})
    leader = weight.groupby([row, went_to]).sum().groupby(level=0).max()
    return votes.groupby(row).sum().assign(leader=leader).reindex(astray.index, fill_value=0)


def _overlapping(assignments: Assignments, labels: pd.Series) -> pd.Series:
    """Tell for each row whether, in the corpus at large, like messages go to both of its functions.

    Two functions overlap in every district alike, so their places are pooled.
    """
    functions = labels.map(assignments.functions).sample(frac=1, random_state=0)
    sample = functions.groupby(functions).head(_READ_OF_A_FUNCTION).head(_MOST_READ)
    found = precedents(assignments.corpus, sample.index)
    shares = found["share"].groupby([found["row"], functions[found["precedent"]].to_numpy()]).sum()
    leaning = Counter((sample[row], other) for row, other in shares.index[shares >= _MANY])
    sizes = sample.value_counts()
    pairs = {
        frozenset(pair) for pair, count in leaning.items() if count >= max(_FEWEST, _OFTEN * sizes[pair[0]])
    }
    own, other = (assignments.astray[side].map(assignments.functions) for side in ("label", "predicted"))
    return pd.Series([frozenset(pair) in pairs for pair in zip(own, other, strict=True)], own.index)


def _are_small(assignments: Assignments, labels: pd.Series) -> pd.DataFrame:
    """Tell whether each side of a row has too few examples. A small receiver misleads only a model."""
    astray = assignments.astray
    sizes = labels.value_counts() if assignments.examples is None else assignments.examples
    plenty = sizes.index[sizes >= causes.FEW_EXAMPLES]
    is_small = ~astray[["label", "predicted"]].isin(plenty.tolist())
    return is_small if "confidence" in astray else is_small.assign(predicted=False)


def _by_name(assignments: Assignments, labels: pd.Series) -> pd.Series:
    """Give each row the cause that the names of its two classes show, or ""."""
    confusion, units = assignments.scores.confusion, assignments.units
    sizes = np.maximum(confusion.sum(axis=0), confusion.sum(axis=1))
    in_turn = _periods_in_use(assignments.corpus, labels)

    def cause(one: str, other: str) -> str:
        pair = units[one], units[other]
        if unit_names.differ_in_place(*pair):
            return causes.WRONG_PLACE
        if unit_names.differ_in_level(*pair) or unit_names.province_and_city((one, other), pair):
            return causes.WRONG_LEVEL
        between = confusion.at[one, other] + confusion.at[other, one]
        succeeds = one in in_turn and other in in_turn and not in_turn[one].overlaps(in_turn[other])
        if pair[0] == pair[1] or (
            between >= _HARD_TO_TELL_APART * min(sizes[one], sizes[other])
            and (succeeds or unit_names.could_be_one_name(*pair))
        ):
            return causes.TWO_NAMES
        return causes.CATCH_ALL if unit_names.is_catch_all(one) or unit_names.is_catch_all(other) else ""

    astray = assignments.astray
    pairs = list(zip(astray["label"], astray["predicted"], strict=True))
    by_pair = {pair: cause(*pair) for pair in set(pairs)}
    return pd.Series([by_pair[pair] for pair in pairs], astray.index)


def _periods_in_use(corpus: Corpus, labels: pd.Series) -> dict[str, pd.Interval]:
    """Find when each class was in use, if it has enough messages on enough days for that to be no chance."""
    days = corpus.times[labels.index].dt.normalize().groupby(labels).agg(["min", "max", "nunique"])
    days = days[days["nunique"] >= causes.FEW_EXAMPLES]
    return {name: pd.Interval(first, last) for name, first, last, _count in days.itertuples()}
