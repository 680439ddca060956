"""A local OpenID Connect provider that signs in whoever types a name."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

KEY = RSAKey.generate_key(2048, auto_kid=True)


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer, path = f"http://{self.headers['Host']}", urlsplit(self.path).path
        if path == "/authorize":
            self.answer(b"<form method=post><input name=email></form>", {"Content-Type": "text/html"})
        elif path == "/jwks":
            self.answer({"keys": [KEY.as_dict(private=False)]})
        else:
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "jwks"}
            self.answer({"issuer": issuer} | {name: f"{issuer}/{end}" for name, end in endpoints.items()})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if asked := dict(parse_qsl(urlsplit(self.path).query)):
            claims = {"sub": "1", "email": form["email"], "aud": asked["client_id"], "nonce": asked["nonce"]}
            back = urlencode({"code": json.dumps(claims), "state": asked["state"]})
            self.answer(b"", {"Location": f"{asked['redirect_uri']}?{back}"}, 302)
        else:
            now = int(time.time())
            claims = json.loads(form["code"]) | {
                "iss": f"http://{self.headers['Host']}",
                "iat": now,
                "exp": now + 600,
            }
            token = jwt.encode({"alg": "RS256", "kid": KEY.kid}, claims, KEY)
            self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, content, headers=None, status=200):
        self.send_response(status)
        for header in (headers or {"Content-Type": "application/json"}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())


@contextmanager
def local_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
