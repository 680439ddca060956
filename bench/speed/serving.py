"""`govtext serve`, and a client that keeps its connection."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from bench.speed.measuring import GOVTEXT
from bench.speed.workbench import Workbench
from tests.browser.driving import free_port, listens
from tests.processes import eventually


@contextmanager
def served(workbench: Workbench) -> Iterator[tuple[subprocess.Popen, Callable[[str, object], object]]]:
    """The server's process, and a function that posts JSON to it."""
    port = free_port()
    command = [sys.executable, *GOVTEXT, "serve", workbench.run.model_folder, "--port", str(port)]
    with subprocess.Popen(command) as process, closing(HTTPConnection("127.0.0.1", port)) as connection:

        def post(path: str, content: object) -> object:
            connection.request(
                "POST", path, json.dumps(content).encode(), {"Content-Type": "application/json"}
            )
            if (answer := connection.getresponse()).status != 200:
                raise RuntimeError(answer.read())
            return json.load(answer)

        try:
            eventually(lambda: listens(port) or process.poll() is not None)
            yield process, post
        finally:
            process.kill()
