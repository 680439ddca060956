import argparse
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

import psutil

from bench import speed
from bench.speed import features, ratios, waits
from bench.speed.measuring import attempt, failures
from bench.speed.workbench import Stage

SIZES = (1000, 10_000, 100_000)
# Each part, and the sizes at which it runs unless --rows names others.
PARTS = {
    "ratios": (ratios.against_the_recipe, (6000, 100_000)),
    "tda": (ratios.against_eda, (6000,)),
    "start": (waits.starting, (1000,)),
    "python": (features.in_python, SIZES),
    "cli": (features.by_command, SIZES),
    "http": (features.over_http, SIZES),
    "pages": (features.on_pages, SIZES),
    "maps": (waits.maps_again, SIZES[:1]),
    "clicks": (waits.clicks, SIZES[1:]),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.speed", description=speed.__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--rows", nargs="+", type=int, help="default: each part's own sizes")
    parser.add_argument("--only", default="", metavar="REGEX", help="the features and pages to time")
    parser.add_argument(
        "--characters",
        type=int,
        default=100,
        help="a body's mean length, but for `ratios` and `tda`; 0 keeps FILE's (default: a hotline's 100)",
    )
    options = parser.parse_args()
    # Servers and libraries print too, so only the tables keep standard output.
    tables = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(2, 1)
    memory = psutil.virtual_memory().total / 2**30
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB", file=tables)
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(options.file.resolve(), Path(folder), options.characters or None, options.only)
        for name in options.parts:
            part, sizes = PARTS[name]
            began = time.perf_counter()
            with attempt(name):
                for line in part(stage, sorted(options.rows or sizes)):
                    print(line, file=tables)
            print(f"The part `{name}` took {time.perf_counter() - began:.0f} s.", file=sys.stderr)
    if failures:
        print("\nFailed:", "; ".join(failures), file=tables)
        sys.exit(1)


main()
