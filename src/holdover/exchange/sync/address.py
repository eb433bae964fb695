"""Where the server is. Only the user's own configuration says so."""

from __future__ import annotations

import os
from pathlib import Path

import tomlkit
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from holdover.exchange.sync import settings
from holdover.store.errors import HoldoverError
from holdover.store.files import load_state, save_state, write_atomically
from holdover.store.workspace import Workspace

_EXAMPLE = "postgresql://USER@HOST/DATABASE"
_PASSWORD_VARIABLES = ("PGPASSWORD", "PGPASSFILE")
_OTHER_SECRETS = ("sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")


class Address:
    """A connection string, held apart from its password."""

    def __init__(self, url: str) -> None:
        try:
            parts = conninfo_to_dict(url.strip())
        except (ProgrammingError, UnicodeError):
            parts = {}  # the library's message would quote the password
        # An unescaped @ or / in a password leaves a piece of it in the host or the port.
        host, port = str(parts.get("host", "")), str(parts.get("port", ""))
        is_garbled = "@" in host[1:] + str(parts.get("dbname", "")) or port.strip("0123456789,")
        if is_garbled or not (host or parts.get("hostaddr") or parts.get("service")):
            cure = f"write it as {_EXAMPLE}, with any password percent-encoded"
            raise HoldoverError(f"The server's address cannot be read; {cure}")
        if secret := next((name for name in _OTHER_SECRETS if name in parts), ""):
            cure = "put it in ~/.pg_service.conf, and give service=NAME"
            raise HoldoverError(f"The address holds {secret}, which would be saved; {cure}")
        self.password = str(parts.pop("password", ""))
        self.conninfo = make_conninfo("", **parts)
        self.label = "/".join(str(parts[n]) for n in ("host", "service", "dbname") if n in parts)

    @classmethod
    def configured(cls, workspace: Workspace) -> Address:
        """The server that the user named."""
        url = settings.URL.of(workspace.config)
        if not url:
            cure = f"run `holdover sync join {_EXAMPLE}`, or `sync init` for a new one"
            raise HoldoverError(f"No server is named in {workspace.config.user_path}; {cure}")
        address = cls(url)
        kept = load_state(_password_file(workspace)) or {}
        address.password = address.password or kept.get(address.conninfo, "")
        return address

    def save(self, workspace: Workspace) -> None:
        """Name this server. People keep configuration in git, so the password goes elsewhere."""
        path = Path(workspace.config.user_path)
        try:
            document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
            document.setdefault("sync", tomlkit.table())["url"] = self.conninfo
        except (ValueError, TypeError) as error:
            raise HoldoverError(f"{path} cannot be read: {error}; correct it first") from None
        if self.password:
            save_state(_password_file(workspace), {self.conninfo: self.password})
        write_atomically(str(path), tomlkit.dumps(document))


def ignore_environment() -> None:
    """A repository can set variables for its agent, and libpq's would redirect the connection."""
    for name in list(os.environ):
        if name.startswith("PG") and name not in _PASSWORD_VARIABLES:
            del os.environ[name]


def _password_file(workspace: Workspace) -> str:
    return os.path.join(workspace.home, "sync-password")
