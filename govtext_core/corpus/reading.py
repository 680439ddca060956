"""Files as they come, read into one table."""

import io
from pathlib import Path
from typing import NamedTuple

import pandas as pd


class Upload(NamedTuple):
    name: str
    content: bytes


Source = str | Path | Upload
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")


def read_table(*sources: Source) -> pd.DataFrame:
    tables = []
    for source in sources:
        name, content = source if isinstance(source, Upload) else (str(source), Path(source).read_bytes())
        if name.endswith((".xlsx", ".xls")):
            tables.append(
                pd.read_excel(io.BytesIO(content), engine="calamine", dtype=object, na_filter=False)
            )
        else:
            separator = "\t" if name.endswith(".tsv") else ","
            tables.append(pd.read_csv(io.BytesIO(content), sep=separator, dtype=str, na_filter=False))
    return pd.concat(tables, ignore_index=True).fillna("")
