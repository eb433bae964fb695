"""A cache of promotion candidates, filled in the background since that reads the whole store."""

import threading
from concurrent.futures import Future, wait

from holdover.promotion.candidates import Candidate
from holdover.promotion.finder import find_candidates
from holdover.promotion.lookup import evidence_version
from holdover.promotion.occurrences import scan_sessions
from holdover.store.workspace import Workspace

_TIMEOUT = 0.1  # seconds that a page waits before it says that it is waiting


class CandidateCache:
    """Keeps the last result for as long as its evidence is unchanged."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._job: Future[list[Candidate]] | None = None
        self._evidence: object = None
        self._is_unseen = False

    def get(self, workspace: Workspace) -> list[Candidate] | None:
        """Every candidate of any age, best first; None while they are being weighed."""
        evidence = evidence_version(workspace)
        with self._lock:
            # Each result is shown once, or a busy session would keep the page waiting for ever.
            if not self._job or (evidence != self._evidence and not self._is_unseen):
                self._job, self._evidence, self._is_unseen = Future(), evidence, True
                threading.Thread(target=_run, args=(workspace.root, self._job), daemon=True).start()
            job = self._job
        if not wait([job], _TIMEOUT).done:
            return None
        self._is_unseen = False
        if job.exception():
            self.discard()
        return job.result()

    def discard(self) -> None:
        """Never show the last result again: the user has changed what it rests on."""
        with self._lock:
            self._job = None


def _run(folder: str, job: Future[list[Candidate]]) -> None:
    try:
        with Workspace(folder, read_only=True) as workspace:
            scan_sessions(workspace.db)
            job.set_result(find_candidates(workspace, float("inf")))
    except Exception as error:  # the page that asks for the result reports it
        job.set_exception(error)
