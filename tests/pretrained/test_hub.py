"""Downloads, from a local stand-in for a mirror of the hub."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from govtext_core.paths import ROOT

COMMON = ["config.json", "vocab.txt", "tf_model.h5", "own.py", "pytorch_model.bin"]
MODELS = {"lab/old": COMMON, "lab/new": [*COMMON, "model.safetensors"]}
FETCH = """
import sys
from govtext_core.pretrained.hub import fetch
for name in sys.argv[1:]:
    print(*sorted(file.name for file in fetch(name).iterdir()))
"""


class Mirror(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.partition("?")[0].removeprefix("/api/models/")
        listing = {"id": name, "siblings": [{"rfilename": file} for file in MODELS.get(name, [])]}
        content = json.dumps(listing).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


def test_a_mirror_gives_one_set_of_weights_and_no_code(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{mirror.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        command = [sys.executable, "-c", FETCH, *MODELS]
        fetched = subprocess.check_output(command, cwd=ROOT, env=os.environ | settings, text=True)
        mirror.shutdown()
    assert fetched.splitlines() == [
        "config.json pytorch_model.bin vocab.txt",
        "config.json model.safetensors vocab.txt",
    ]
