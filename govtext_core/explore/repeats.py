"""Groups of near-duplicate messages, and those whose labels disagree."""

import pandas as pd

from govtext_core.corpus.corpus import Corpus


def repeated_rows(corpus: Corpus) -> pd.Series:
    """Give each message that has a near-duplicate its group. Empty rows and copies do not count."""
    has_text = (corpus.messages["title"] != "") | (corpus.messages["body"] != "")
    groups = corpus.near_duplicates[has_text & ~corpus.is_copy]
    return groups[groups.duplicated(keep=False)].rename("group")


def repeat_groups(groups: pd.Series, labels: pd.Series) -> pd.DataFrame:
    """Give each group, largest first, its `first` row, `size` and `labels`, and whether they `conflict`."""
    rows = pd.DataFrame({"group": groups, "row": groups.index, "label": labels.loc[groups.index]})
    table = rows.groupby("group")["row"].agg(first="first", size="size")
    named = rows[rows["label"] != ""].drop_duplicates(["group", "label"])
    disputed = named["group"].duplicated(keep=False)
    listed = named[disputed].groupby("group")["label"].agg(" / ".join)
    agreed = named[~disputed].set_index("group")["label"]
    table["labels"] = pd.concat([agreed, listed]).reindex(table.index, fill_value="")
    table["conflict"] = table.index.isin(listed.index)
    return table.sort_values("size", ascending=False, kind="stable")
