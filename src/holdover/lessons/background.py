"""Learning by itself, once the user has agreed: within a time limit and a daily cap."""

import time

from holdover.journal.log import log
from holdover.journal.pauses import is_switched_off
from holdover.lessons import usage
from holdover.lessons.hooks import IDLE, is_due
from holdover.lessons.models import choose_model
from holdover.lessons.prompt import Batch
from holdover.lessons.study import Report, study
from holdover.store import settings
from holdover.store.config import Config
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_SECONDS = 600  # after which no further batch is begun
_AT_THE_CAP = 3600  # seconds before the next look


def learn_in_background(workspace: Workspace) -> None:
    """Study idle sessions. A failure goes to the log, and puts off the next run."""
    deadline = time.monotonic() + _SECONDS

    def may_send(batch: Batch, left: int) -> bool:
        config = Config(workspace.home, workspace.root)  # the user may have changed their mind
        spent = usage.load_usage(workspace.home).tokens_today
        if spent + batch.tokens > settings.LEARN_DAILY_TOKENS.of(config):
            usage.pause(workspace.home, _AT_THE_CAP)
            return False
        is_wanted = settings.LEARN_AUTOMATIC.of(config) and not is_switched_off(workspace, "")
        return is_wanted and time.monotonic() < deadline

    if not is_due(workspace):
        return
    try:
        model = choose_model(workspace.config)
        study(
            workspace, model, Report(), idle_before=time.time() - IDLE, may_send=may_send,
            most_tokens=settings.LEARN_DAILY_TOKENS.of(workspace.config) // 3,  # the rest must fit
        )  # fmt: skip
    except HoldoverError as error:
        log(workspace.home, "note", f"Learning stopped: {error}")
