"""An unshared workbench answers only a browser that has followed its link.

Listening on loopback keeps other computers out, but not the other people who are logged in to this one.
"""

from secrets import compare_digest

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

TOKEN_VARIABLE, TOKEN_PARAMETER = "GOVTEXT_APP_TOKEN", "token"
_HEALTH_CHECK = "/_stcore/health"  # it says only that the app is running
_REFUSAL = (
    "请打开 govtext 窗口中显示的链接。每次启动，链接都会改变。\n\n"
    "Open the link that govtext's window shows. It changes at every start.\n"
)


class RequireToken:
    """Middleware that trades the link's token for a cookie, and refuses a request that has neither."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer_to(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer_to(self, request: HTTPConnection) -> ASGIApp:
        # A browser shares cookies among ports, so two workbenches need a name each.
        cookie, is_http = f"govtext-{request.scope['server'][1]}", request.scope["type"] == "http"
        if is_http and self._is_token(request.query_params.get(TOKEN_PARAMETER, "")):
            # The token leaves the address, which people copy and show.
            onward = request.url.remove_query_params(TOKEN_PARAMETER)
            response = RedirectResponse(onward)
            response.set_cookie(cookie, self.token, httponly=True)
            return response
        if self._is_token(request.cookies.get(cookie, "")) or request.scope["path"] == _HEALTH_CHECK:
            return self.app
        return PlainTextResponse(_REFUSAL, 403) if is_http else WebSocketClose()

    def _is_token(self, offered: str) -> bool:
        return compare_digest(offered.encode(), self.token.encode())
