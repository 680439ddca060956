"""Where app.py, pages/ and assets/ are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "workbench" if (_PACKAGE / "workbench").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
