"""Who may use a shared workspace. Signing in is the job of an identity provider or of nginx, never ours."""

import tomllib
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, HttpUrl, ValidationError

from govtext_core.i18n import UserError
from govtext_core.workspace.store import SHARING_FILE, Workspace

USER_HEADER = "X-Govtext-User"  # set by the proxy
EVERYONE = "*"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Provider(BaseModel):
    """What Streamlit's OIDC login needs; it reads the same file."""

    redirect_uri: HttpUrl
    cookie_secret: str
    client_id: str
    client_secret: str
    server_metadata_url: HttpUrl


class Sharing(BaseModel, frozen=True, extra="forbid"):
    editors: list[str] = []
    viewers: list[str] = []
    auth: Provider | None = None
    proxy: HttpUrl | None = None  # the address at which nginx offers the workbench

    @classmethod
    def of(cls, workspace: Workspace) -> Self | None:
        """None for a workspace that is not shared."""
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
        return sharing

    @property
    def address(self) -> str:
        """The one that colleagues type."""
        parts = urlsplit(str(self.auth.redirect_uri if self.auth else self.proxy))
        return f"{parts.scheme}://{parts.netloc}"

    def name_of(self, user: dict[str, Any]) -> str | None:
        """From what the provider or the proxy says of a visitor; None if that is nobody yet."""
        if self.proxy:
            return user.get("name")
        # Anyone can type another's address into a profile, so one that is known to be unchecked is no name.
        email = user.get("email") if str(user.get("email_verified")).lower() != "false" else None
        return (email or user.get("sub")) if user.get("is_logged_in") else None

    def may_change(self, name: str) -> bool:
        return _listed(name, self.editors)

    def may_look(self, name: str) -> bool:
        return _listed(name, self.editors + self.viewers)


def check_host(host: str | None, sharing: Sharing | None) -> None:
    """Behind a proxy too: whoever reached the app directly could claim any name."""
    if host not in LOOPBACK and not (sharing and sharing.auth):
        raise UserError(
            "Listening on {host} needs sign-in: put an [auth] section in the workspace's sharing.toml.",
            host=host,
        )


def _listed(name: str, names: list[str]) -> bool:
    return EVERYONE in names or name.lower() in map(str.lower, names)


def _wrong(reason: object) -> UserError:
    return UserError("sharing.toml cannot be used ({reason}).", reason=reason)
