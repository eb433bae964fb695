"""The PostgreSQL client and its address. Each call is one statement, so no lock outlives it."""

from __future__ import annotations

import json
import os
from importlib.resources import files
from typing import Any, NamedTuple

import psycopg
from psycopg import ProgrammingError, errors
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from holdover.journal.redaction import REDACTED, redact
from holdover.store import settings
from holdover.store.config_edit import set_user_keys
from holdover.store.errors import HoldoverError
from holdover.store.files import load_state, save_state
from holdover.store.workspace import Workspace
from holdover.sync.wire import Access, Change, Remote

_EXAMPLE = "postgresql://USER@HOST/DATABASE"
_PASSWORD_VARIABLES = ("PGPASSWORD", "PGPASSFILE")
_OTHER_SECRETS = ("sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")

_FORMAT = 1
_LAST_TICK = 2**63 - 1
_TIMEOUT = {
    "connect_timeout": 10, "tcp_user_timeout": 30_000,
    "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3,
}  # fmt: skip
# A page follows its index, however few rows the statistics still say that there are.
_SESSION = """SET statement_timeout = '60s'; SET jit = off; SET enable_seqscan = off;
    SET enable_bitmapscan = off; SET default_transaction_isolation = 'read committed'"""
# An administrator is not bound by row-level security, so the query says it all again.
_PAGE = """
    SELECT id, CASE WHEN owner = session_user THEN '' ELSE owner END, kind, head, shared, purged,
        tick, (
            SELECT coalesce(json_agg(json_build_object(
                'id', v.id, 'shared', v.shared, 'about', about, 'body', body,
                'sender', CASE WHEN sender = session_user THEN '' ELSE sender END,
                'author', CASE WHEN author = session_user THEN '' ELSE author END
            ) ORDER BY arrival), '[]')::text FROM holdover.versions AS v
            WHERE record = r.id AND v.project = r.project AND v.owner = r.owner
            AND (v.shared AND r.shared OR %(personal)s AND r.owner = session_user)
        )
    FROM holdover.records AS r
    WHERE project = %(project)s AND tick > %(after)s AND (
        published AND %(granted)s OR owner = session_user AND (%(personal)s OR purged)
    ) ORDER BY tick FETCH FIRST 300 ROWS WITH TIES"""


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
        url = settings.SYNC_URL.of(workspace.config)
        if not url:
            cure = f"run `holdover sync join {_EXAMPLE}`, or `sync init` for a new one"
            raise HoldoverError(f"No server is named in {workspace.config.user_path}; {cure}")
        address = cls(url)
        kept = load_state(_password_file(workspace)) or {}
        address.password = address.password or kept.get(address.conninfo, "")
        return address

    def save(self, workspace: Workspace) -> None:
        """Name this server. People keep configuration in git, so the password goes elsewhere."""
        set_user_keys(workspace.config, {"sync.url": self.conninfo})
        if self.password:
            save_state(_password_file(workspace), {self.conninfo: self.password})


def ignore_environment() -> None:
    """A repository can set variables for its agent, and libpq's would redirect the connection."""
    for name in list(os.environ):
        if name.startswith("PG") and name not in _PASSWORD_VARIABLES:
            del os.environ[name]


class Place(NamedTuple):
    """A point in a project's history on the server."""

    tick: int = 0
    stamp: str = ""


class Server:
    """A connection, for `with`, which turns the server's failures into Holdover's."""

    def __init__(self, address: Address) -> None:
        self.address = address

    def __enter__(self) -> Server:
        ignore_environment()
        given = conninfo_to_dict(self.address.conninfo)
        options: dict[str, Any] = _TIMEOUT | given | {"password": self.address.password or None}
        options |= {"client_encoding": "utf8", "application_name": "holdover"}
        try:
            self.connection = psycopg.connect(autocommit=True, prepare_threshold=None, **options)
            self.connection.execute(_SESSION)
        except psycopg.Error as error:
            raise self._failure(error, "check the address, the password and the network") from None
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.connection.close()
        if isinstance(error, errors.InsufficientPrivilege):
            raise self._failure(error, "ask the server's administrator") from None
        if isinstance(error, psycopg.Error):
            raise self._failure(error, "nothing is lost, so run it again") from None

    def create_schema(self) -> bool:
        """Create the schema, and return False if it was there."""
        if self._has_schema():
            return False
        self.connection.execute(files(__package__).joinpath("schema.sql").read_bytes())
        return True

    def access(self, project: str, *, personal: bool) -> Access:
        """What the role may do. It must have some grant."""
        if not self._has_schema():
            cure = "its administrator can run `holdover sync init`"
            raise HoldoverError(f"{self.address.label} has no Holdover schema; {cure}")
        role, is_administrator, is_member, granted = self._one(
            "SELECT session_user, holdover.is_administrator(), holdover.is_member(),"
            " holdover.is_granted(%s)",
            project,
        )
        if not (granted or (personal and is_member)):
            cure = f"an administrator can run `holdover sync grant {role} --project {project}`"
            raise HoldoverError(f"The role {role} has no grant for {project}; {cure}")
        return Access(project, role, is_administrator, granted, personal)

    def set_grant(self, project: str, role: str, *, granted: bool) -> None:
        """Let a role, or a group, into a project, or shut it out."""
        if not self.access(project, personal=True).is_administrator:
            raise HoldoverError("Only an administrator can change grants; ask the schema's owner")
        member = self._one("SELECT oid::regrole::text FROM pg_roles WHERE rolname = %s", role)
        if not member:
            raise HoldoverError(f"The server has no role {role!r}; create it with `createuser -P`")
        self.connection.execute(
            "INSERT INTO holdover.grants VALUES (%s, %s::regrole) ON CONFLICT DO NOTHING"
            if granted
            else "DELETE FROM holdover.grants WHERE project = %s AND member = %s::regrole",
            (project, *member),
        )

    def place(self, access: Access, at_most: int = _LAST_TICK) -> Place:
        """The project's newest place, or the newest up to a tick."""
        return Place(*self._one("SELECT * FROM holdover.place(%s, %s)", access.project, at_most))

    def push(self, access: Access, changes: list[Change]) -> None:
        """Send changes, of which the server takes all or none."""
        sent = json.dumps([change.as_sent() for change in changes])
        self.connection.execute("SELECT holdover.push(%s, %s::jsonb)", (access.project, sent))

    def page(self, access: Access, after: int) -> list[Remote]:
        """The next records that changed after a tick. A page never ends within a tick."""
        terms = {"project": access.project, "granted": access.granted, "personal": access.personal}
        rows = self.connection.execute(_PAGE, terms | {"after": after})
        return [Remote(*row) for row in rows.fetchall()]

    def _has_schema(self) -> bool:
        if self._one("SELECT to_regclass('holdover.format')") == (None,):
            return False
        if self._one("SELECT version FROM holdover.format") != (_FORMAT,):
            raise HoldoverError("The server was set up by a newer Holdover; upgrade Holdover")
        return True

    def _one(self, query: str, *values: object) -> tuple[Any, ...]:
        return self.connection.execute(query, values).fetchone() or ()

    def _failure(self, error: psycopg.Error, cure: str) -> HoldoverError:
        # The lines after the first can quote a record.
        cause = " ".join(str(error).partition("\n")[0].split())
        if self.address.password:
            cause = cause.replace(self.address.password, REDACTED)
        return HoldoverError(f"The server {self.address.label}: {redact(cause)}; {cure}")


def _password_file(workspace: Workspace) -> str:
    return os.path.join(workspace.home, "sync-password")
