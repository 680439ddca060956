"""A router's suggestions as JSON over HTTP. It has no corpus, so it can give away no other message."""

import secrets
import socket
import sys
import threading
from importlib.metadata import version
from typing import Annotated, Any, Literal

import pandas as pd
import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from govtext_core.corpus.urgency import SEPARATOR, URGENT_WORDS
from govtext_core.faults import log_fault
from govtext_core.i18n import UserError, _
from govtext_core.routing.router import RANKED_COLUMNS, Router
from govtext_core.tables.cells import PADDING
from govtext_core.tables.limits import MEGABYTE
from govtext_core.workspace.sharing import LOOPBACK

MAX_REQUEST_BYTES = 8 * MEGABYTE
MAX_BATCH = 1000
MAX_TITLE, MAX_BODY = 1000, 100_000  # characters
SHORTEST_TOKEN = 16

_SECONDS_TO_STOP = 3  # for requests under way, once the process is told to stop

_Value = Annotated[str, Field(max_length=MAX_TITLE)] | int | float | None


class Message(BaseModel, extra="forbid"):
    body: str = Field(max_length=MAX_BODY)
    title: str | None = Field(default=None, max_length=MAX_TITLE)
    id: Annotated[str, Field(max_length=200)] | int | None = Field(default=None, description="Sent back.")
    inputs: dict[str, _Value] = Field(default={}, description="By column: any of those that /inputs lists.")


class Messages(BaseModel, extra="forbid"):
    messages: list[Message] = Field(max_length=MAX_BATCH)


class Department(BaseModel):
    name: str
    confidence: float = Field(description="The chance that it is the right one.")


class Suggestion(BaseModel):
    id: str | int | None
    departments: list[Department] = Field(description="The three likeliest, the best first.")
    decision: Literal["route", "share", "hold"] = Field(
        description="Send it to the first department, share it between the first two, or ask a person."
    )
    keywords: list[str] = Field(description="Up to five terms of this message that speak for the first.")
    urgent_words: list[str] = Field(
        description="The listed words of danger that it holds; any makes it urgent."
    )


class Suggestions(BaseModel):
    suggestions: list[Suggestion] = Field(description="In the order of the messages.")


class Refusal(BaseModel):
    detail: str


def create_app(router: Router, token: str | None) -> FastAPI:
    """With a token, suggestions need it. With none, they are only for requests addressed to this computer."""
    app = FastAPI(
        title="govtext",
        version=version("govtext"),
        description=f"A request holds at most {MAX_REQUEST_BYTES // MEGABYTE} MB and {MAX_BATCH} messages.",
        docs_url=None,  # both documentation pages load their scripts from the internet
        redoc_url=None,
        exception_handlers={RequestValidationError: _refuse, 400: _refuse_unreadable},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)
    if not token:  # or a web page could point its own name at this computer, and read the answers
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*map(_in_url, LOOPBACK)])
    guarded = APIRouter(dependencies=[_bearer(token)] if token else [], responses={422: {"model": Refusal}})
    one_at_a_time = threading.Lock()  # an encoder's tokenizer cannot be shared between threads

    def suggest(messages: list[Message]) -> list[Suggestion]:
        if any(message.inputs.keys() - set(router.inputs) for message in messages):
            raise HTTPException(422, "inputs: The model has no such input; /inputs lists them.")
        try:
            with one_at_a_time:
                return _suggestions(router, messages)
        except Exception as fault:
            log_fault(fault)
            raise HTTPException(500, "The model failed on this request.") from None

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @guarded.get("/departments")
    async def departments() -> list[str]:
        return router.classes

    @guarded.get("/inputs")
    async def inputs() -> list[str]:
        return list(router.inputs)

    @guarded.post("/route")
    def route(message: Message) -> Suggestion:
        return suggest([message])[0]

    @guarded.post("/route/batch")
    def route_batch(batch: Messages) -> Suggestions:
        return Suggestions(suggestions=suggest(batch.messages))

    app.include_router(guarded)
    return app


def serve(router: Router, host: str, port: int, token: str | None) -> None:
    """Answer until the process is stopped."""
    if host not in LOOPBACK and not token:
        raise UserError("Other computers could reach {host}, so set a token in GOVTEXT_TOKEN.", host=host)
    if token and not (len(token) >= SHORTEST_TOKEN and all("!" <= letter <= "~" for letter in token)):
        raise UserError("A token needs at least {n} ASCII characters, and no space.", n=SHORTEST_TOKEN)
    _suggestions(router, [Message(body="预热 warm")])  # dictionaries load on first use
    # No access log: a careless client may put a message into the address.
    config = uvicorn.Config(
        create_app(router, token),
        access_log=False,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
    )
    with _listen(host, port) as listener:
        address = f"http://{_in_url(host)}:{listener.getsockname()[1]}"
        print(_("Listening on {address}; /openapi.json describes it.", address=address), file=sys.stderr)
        uvicorn.Server(config).run([listener])


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UserError(
            "Port {port} of {host} cannot be opened ({reason}).", port=port, host=host, reason=error.strerror
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    return listener


def _suggestions(router: Router, messages: list[Message]) -> list[Suggestion]:
    cells = [
        [
            *((text or "").strip(PADDING) for text in (one.title, one.body)),
            *map(one.inputs.get, router.inputs),
        ]
        for one in messages
    ]
    routed = router.route(pd.DataFrame(cells, columns=["title", "body", *router.inputs], dtype=object))
    # `to_dict` would add a millisecond to each request.
    rows = [dict(zip(routed, values, strict=True)) for values in routed.to_numpy().tolist()]
    return [
        Suggestion(
            id=message.id,
            departments=[
                Department(name=row[name], confidence=row[confidence])
                for name, confidence in RANKED_COLUMNS
                if name in row
            ],
            decision=row["decision"],
            keywords=row["keywords"].split(),
            urgent_words=row[URGENT_WORDS].split(SEPARATOR) if row[URGENT_WORDS] else [],
        )
        for message, row in zip(messages, rows, strict=True)
    ]


def _bearer(token: str) -> Any:
    async def check(given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> None:
        if not secrets.compare_digest(given.credentials.encode(), token.encode()):
            raise HTTPException(401, "The token is wrong.", {"WWW-Authenticate": "Bearer"})

    return Depends(check)


async def _refuse_unreadable(request: Request, error: Exception) -> JSONResponse:
    """FastAPI answers 400 to a body that is not UTF-8 or is nested too deeply, but 422 to other bad JSON."""
    return JSONResponse({"detail": "request: The body is not JSON in UTF-8."}, 422)


async def _refuse(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer would repeat the whole input, into the client's logs."""
    fault = error.errors()[0]
    place = ".".join(ascii(step).strip("'")[:40] for step in fault["loc"][1:]) or "request"
    return JSONResponse({"detail": f"{place}: {fault['msg']}"}, 422)
