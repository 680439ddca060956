"""Tables written for Excel and WPS."""

import io
from pathlib import Path

import pandas as pd

from govtext_core.files import atomic


def workbook_bytes(sheets: dict[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def table_bytes(table: pd.DataFrame, suffix: str = ".xlsx") -> bytes:
    if suffix == ".xlsx":
        return workbook_bytes({"Sheet1": table})
    return table.to_csv(index=False, sep="\t" if suffix == ".tsv" else ",").encode("utf-8-sig")


def write_table(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as draft:
        draft.write_bytes(table_bytes(table, path.suffix))
