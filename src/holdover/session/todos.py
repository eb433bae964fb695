"""The agent's todo list, replayed from its calls."""

from holdover.journal import events as kinds
from holdover.journal.threads import Thread

_MOST_CALLS = 400
_CLOSED = ("completed", "cancelled")


class Todo:
    """One entry. Its status is the host's: pending, in_progress, completed or cancelled."""

    def __init__(self, text: str, status: str, number: str = "") -> None:
        self.text, self.status, self.number = text, status, number

    @property
    def is_open(self) -> bool:
        """Whether there is still something to do."""
        return self.status not in _CLOSED


def current_todos(thread: Thread) -> list[Todo]:
    """The list as it stands, closed entries included."""
    calls = thread.actions(kinds.TODO, 1)
    if calls and ("todos" not in calls[0].data or calls[0].status in (kinds.FAILED, kinds.REFUSED)):
        calls = thread.actions(kinds.TODO, _MOST_CALLS)
    todos: dict[str, Todo] = {}
    for call in calls:
        if call.status in (kinds.FAILED, kinds.REFUSED):
            continue
        if "todos" in call.data:
            listed = enumerate(call.data["todos"])
            todos = {f"listed {n}": Todo(todo["text"], todo["status"]) for n, todo in listed}
        elif task := call.data.get("task"):
            number = task.get("id") or call.data.get("task_id") or str(len(todos) + 1)
            todo = todos.setdefault(number, Todo("", "pending", number))
            todo.text, todo.status = task.get("text", todo.text), task.get("status", todo.status)
    return [todo for todo in todos.values() if todo.text and todo.status != "deleted"]
