"""What the user has agreed to sync of one project, and under which name."""

import os

from holdover.store import settings
from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace


class Enrolment:
    """Kept in the home. Another server, name or reach needs the user's approval again."""

    def __init__(self, workspace: Workspace) -> None:
        self._path = os.path.join(workspace.project_folder, "sync.json")
        self._url = settings.SYNC_URL.of(workspace.config)
        known = load_state(self._path) or {}
        self.personal = settings.SYNC_PERSONAL.of(workspace.config)
        self.project: str = (
            known.get("project") or workspace.checkout.origin or workspace.project_id
        )
        self.failure: str = known.get("failure", "")
        self._approved: str = known.get("approved", "")

    @property
    def is_approved(self) -> bool:
        """Whether the first sync on these terms has been confirmed."""
        return self._approved in (self._terms(self.personal), self._terms(personal=True))

    def approve(self) -> None:
        """Let later syncs on the same terms go ahead unasked."""
        self._approved = self._terms(self.personal)
        self.save()

    def save(self) -> None:
        """Write it down."""
        known = {"project": self.project, "approved": self._approved, "failure": self.failure}
        save_state(self._path, known)

    def _terms(self, personal: bool) -> str:
        return stable_id(self._url, self.project, str(personal))
