"""Several homes with clones of one repository, which sync through one database."""

import json
from contextlib import ExitStack

from holdover.maintenance.purge import purge
from holdover.memory import edit as changes
from holdover.memory import model
from holdover.memory.edit import revise
from holdover.memory.table import find_memory, history, select, write
from holdover.memory.validate import draft
from holdover.pipeline.show import find_entry
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace
from holdover.sync.client import Address, Server
from holdover.sync.enrolment import Enrolment
from holdover.sync.run import SyncRun
from tests.sandbox import Sandbox

PROJECT = "example.com/acme/shop"


class Team(ExitStack):
    """`ada` and `ben` have a grant for the project, and `admin` owns the schema."""

    def __init__(self, postgres, root, *, set_up=True):
        super().__init__()
        self.postgres, self.root, self.database = postgres, root, postgres.new_database()
        self.callback(postgres.drop_database, self.database)
        if set_up:
            with self.server("admin") as server:
                server.create_schema()
                for role in ("ada", "ben"):
                    server.set_grant(PROJECT, role, granted=True)

    def url(self, role):
        return self.postgres.url(self.database, role)

    def server(self, role):
        return Server(Address(self.url(role)))

    def connect(self, role="postgres"):
        return self.enter_context(self.postgres.connect(self.database, role))

    def dump(self):
        return self.postgres.dump(self.database)

    def home(self, role="", **switches):
        home = Home(self.root, new_id())
        home.make_repository(home.project)
        home.git("remote", "add", "origin", f"https://{PROJECT}.git")
        home.workspace = self.enter_context(Workspace(home.project, home.data))
        if role:
            home.point_at(self.url(role), **switches)
        return home


class Home(Sandbox):
    """A sandbox that can also act in this process, which is far quicker than a command."""

    def point_at(self, url, **switches):
        keys = [f"{name} = {json.dumps(value)}" for name, value in switches.items()]
        self.configure("\n".join(["[sync]", f'url = "{url}"', *keys]))
        vars(self.workspace).pop("config", None)

    def sync(self, server=Server):
        with server(Address.configured(self.workspace)) as connected:
            return SyncRun(self.workspace, connected, Enrolment(self.workspace)).run()

    def approve(self):
        Enrolment(self.workspace).approve()

    def add(self, text, *, shared=True, name="", **options):
        memory = draft(self.workspace, text, model.USER, **options)
        memory.id, memory.shared = name or new_id(), shared
        write(self.workspace, memory, "saved", model.USER)
        return memory.id

    def get(self, name):
        return find_memory(self.workspace, name)

    def edit(self, name, **fields):
        revise(self.workspace, self.get(name), model.USER, **fields)

    def forget(self, name):
        changes.forget(self.workspace, self.get(name), model.USER)

    def undo(self, name):
        changes.undo(self.workspace, self.get(name), model.USER)

    def purge(self, name):
        purge(self.workspace, find_entry(self.workspace, name))

    def live(self):
        return sorted(memory.content for memory in select(self.workspace, "state = 'live'"))

    def wordings(self, name):
        return [one.snapshot["content"] for one in history(self.workspace, self.get(name))]
