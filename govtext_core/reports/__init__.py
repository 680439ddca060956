"""Reports, as one HTML file or an Excel workbook."""

from govtext_core.reports.writing import write_report

__all__ = ["write_report"]
