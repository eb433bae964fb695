"""A real PostgreSQL server in a temporary folder, which listens on a Unix socket alone."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg

from tests.rig.install import require

ROLES = ("admin", "ada", "ben", "outsider")
_SETTINGS = ("listen_addresses=", "shared_buffers=128MB")


def password_of(role):
    return f"swordfish-of-{role}"


class Postgres:
    """For `with`. Every role but the superuser signs in with a password."""

    def __init__(self, *, durable=False):
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = found[-1] if found else shutil.which("initdb")
        require(initdb, "PostgreSQL")
        self.programs = Path(initdb).resolve().parent
        self.settings = (*_SETTINGS, f"fsync={'on' if durable else 'off'}")
        # PostgreSQL refuses to run as root.
        self.user = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pg", dir="/tmp"))  # a socket's path is short
        if self.user:
            shutil.chown(self.folder, **self.user)
        self.data = self.folder / "data"
        options = ("--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync")
        assert self._spawn("initdb", *options).wait() == 0, self.log()
        rules = "local all postgres trust\nlocal all all scram-sha-256\n"
        (self.data / "pg_hba.conf").write_text(rules, encoding="utf-8")
        self.start()
        with self.connect("postgres") as db:
            for role in ROLES:
                db.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{password_of(role)}'")
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = [word for setting in self.settings for word in ("-c", setting)]
        self.process = self._spawn("postgres", "-k", self.folder, *options)
        while True:
            assert self.process.poll() is None, self.log()
            try:
                return self.connect("postgres").close()
            except psycopg.OperationalError:
                time.sleep(0.02)

    def crash(self):
        """End every process of the server at once, so that the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        name = f"team_{uuid.uuid4().hex}"
        with self.connect("postgres") as db:
            db.execute(f"CREATE DATABASE {name} OWNER admin")
        return name

    def drop_database(self, name):
        with self.connect("postgres") as db:
            db.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def url(self, database, role):
        return f"postgresql://{role}:{password_of(role)}@/{database}?host={self.folder}"

    def connect(self, database, role="postgres"):
        return psycopg.connect(self.url(database, role), autocommit=True)

    def dump(self, database):
        """All that a database holds, as SQL."""
        command = [self.programs / "pg_dump", "--inserts", self.url(database, "postgres")]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    def restore(self, database, dump):
        with self.connect(database) as db:
            db.execute("DROP SCHEMA holdover CASCADE")
        command = [self.programs / "psql", "-v", "ON_ERROR_STOP=1", self.url(database, "postgres")]
        subprocess.run(command, input=dump, capture_output=True, encoding="utf-8", check=True)

    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    def _spawn(self, program, *arguments):
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                [self.programs / program, "-D", self.data, *arguments], cwd=self.folder,
                env={"PATH": os.defpath}, stdout=log, stderr=log, **self.user,
            )  # fmt: skip
