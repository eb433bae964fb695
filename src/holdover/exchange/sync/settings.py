"""The keys for syncing. A repository may set none of them."""

from holdover.store.config import Switch, Text

URL = Text("sync.url", "", "The PostgreSQL server; `sync init` and `sync join` set it.")
PERSONAL = Switch("sync.personal", False, "Sync unshared memories too, among your own machines.")
BACKGROUND = Switch("sync.background", False, "Sync briefly when a session starts and ends.")
