"""A column's cells, seen as text, labels or times."""

import unicodedata

import pandas as pd


def as_text(column: pd.Series) -> pd.Series:
    return column.astype("str").fillna("").str.strip().replace(["null", "NULL"], "")


def label_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def as_labels(column: pd.Series) -> pd.Series:
    return as_text(column)


def as_times(column: pd.Series) -> pd.Series:
    return pd.to_datetime(as_text(column), errors="coerce", format="mixed")
