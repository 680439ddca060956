"""Who may use a shared workspace. Signing in is the job of an identity provider or of nginx, never ours."""

import tomllib
from collections.abc import Mapping
from secrets import compare_digest
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, HttpUrl, ValidationError

from govtext_core.i18n import UserError
from govtext_core.workspace.store import SHARING_FILE, Workspace

USER_HEADER, SECRET_HEADER = "X-Govtext-User", "X-Govtext-Secret"  # set by the proxy
SHARED_VARIABLE = "GOVTEXT_STARTED_SHARED"  # such a server asks for no token, so it must stay shared
SHORTEST_SECRET = 32  # longer than the manual's placeholder
EVERYONE = "*"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def _checked_url(text: str) -> str:
    HttpUrl(text)
    return text  # as it was written, since a provider compares it letter by letter


Url = Annotated[str, AfterValidator(_checked_url)]


class Provider(BaseModel, extra="allow"):
    """What Streamlit's OIDC login needs. Further settings are passed on to it."""

    redirect_uri: Url
    cookie_secret: str
    client_id: str
    client_secret: str
    server_metadata_url: Url


class Sharing(BaseModel, frozen=True, extra="forbid"):
    editors: list[str] = []
    viewers: list[str] = []
    auth: Provider | None = None
    proxy: HttpUrl | None = None  # the address at which nginx offers the workbench
    proxy_secret: str = ""  # by which nginx proves that a request comes from it

    @classmethod
    def of(cls, workspace: Workspace) -> Self | None:
        """Read the workspace's sharing.toml, or return None if it has none."""
        if not (path := workspace.folder / SHARING_FILE).exists():
            return None
        try:
            sharing = cls.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        except ValidationError as error:
            fault = error.errors()[0]
            raise _wrong(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
        except ValueError as error:
            raise _wrong(error) from None
        if (sharing.auth is None) == (sharing.proxy is None):
            raise UserError("sharing.toml needs either proxy or an [auth] section, and not both.")
        if sharing.proxy and len(sharing.proxy_secret) < SHORTEST_SECRET:
            raise UserError(
                "sharing.toml needs a proxy_secret of at least {n} random characters, which nginx must send "
                "in the header {header}; see docs/sharing.md.",
                n=SHORTEST_SECRET,
                header=SECRET_HEADER,
            )
        return sharing

    @property
    def address(self) -> str:
        """The address that colleagues type."""
        parts = urlsplit(str(self.auth.redirect_uri if self.auth else self.proxy))
        return f"{parts.scheme}://{parts.netloc}"

    def name_of(self, user: dict[str, Any], headers: Mapping[str, str]) -> str | None:
        """Name a visitor from the provider's claims or the proxy's headers; None if nobody has signed in."""
        if self.proxy:
            # Servers read a header as Latin-1, whereas nginx passes on the browser's UTF-8.
            name, secret = (headers.get(key, "").encode("latin-1") for key in (USER_HEADER, SECRET_HEADER))
            is_proxy = compare_digest(secret, self.proxy_secret.encode())
            return name.decode(errors="replace") if is_proxy else None
        # Anyone can type another's address into a profile, so one that is known to be unchecked is no name.
        email = user.get("email") if str(user.get("email_verified")).lower() != "false" else None
        return (email or user.get("sub")) if user.get("is_logged_in") else None

    def may_change(self, name: str) -> bool:
        return _listed(name, self.editors)

    def may_look(self, name: str) -> bool:
        return _listed(name, self.editors + self.viewers)


def check_host(host: str | None, sharing: Sharing | None) -> None:
    """Refuse to listen beyond this computer, unless an identity provider signs people in."""
    if host not in LOOPBACK and not (sharing and sharing.auth):
        raise UserError(
            "Listening on {host} needs sign-in: put an [auth] section in the workspace's sharing.toml.",
            host=host,
        )


def _listed(name: str, names: list[str]) -> bool:
    return EVERYONE in names or name.lower() in map(str.lower, names)


def _wrong(reason: object) -> UserError:
    return UserError("sharing.toml cannot be used ({reason}).", reason=reason)
