"""From a signal to a reply: the off switch, the steps, and the delivery."""

from __future__ import annotations

import time

from holdover.hook import alarm
from holdover.hosts import signals
from holdover.hosts.signals import Reply, Signal
from holdover.journal import pauses
from holdover.journal.settings import is_disabled, is_excluded
from holdover.moment import Moment
from holdover.steps import load_step, modules_for
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.hosts.base import Host

_STEPS_SHARE = 0.8  # of the time limit; the rest is for packing and printing
_CAPTURE_SHARE = 0.7  # of a restore's steps' time
_AT_ONCE = 0.001  # seconds; an alarm in 0 would be none
_LONGEST_DENIAL = 9_000  # bytes
_SETTLING = (signals.START, signals.RESTORE, signals.PROMPT, signals.RESULT, signals.REQUEST)


class Response:
    """Works out one reply. A step that fails is reported, and the others still run."""

    def __init__(self, host: Host, signal: Signal, seconds: float) -> None:
        self.host, self.signal, self.seconds = host, signal, seconds
        self.moment: Moment | None = None
        self.has_journal, self.is_recorded = True, False

    def compose(self) -> Reply:
        """The reply, within the time limit."""
        signal, seconds = self.signal, self.seconds * _STEPS_SHARE
        workspace = Workspace.of_session(signal.session, signal.folder, time.monotonic() + seconds)
        if _is_switched_off(workspace, signal):
            return Reply()
        self.moment = moment = Moment(workspace, self.host, signal, seconds)
        moment.on_extension = alarm.ring_in
        if workspace.config.faults:
            self._report(moment, HoldoverError(workspace.config.faults[0]))
        try:
            alarm.ring_in(seconds)
            self._run_steps(moment)
        except alarm.Overtime as error:
            self._note_overtime(moment, error)
        alarm.ring_in(self.seconds + 1)  # only a backstop: an answer is worth being a little late
        workspace.deadline = None
        context = self._deliver(moment) if moment.items and signal.carries_text else ""
        alarm.cancel()
        denial = "\n\n".join(moment.denials).encode(errors="replace")[:_LONGEST_DENIAL]
        return Reply(context, "\n".join(moment.notices), denial.decode(errors="ignore"))

    def _run_steps(self, moment: Moment) -> None:
        if self.signal.occasion != signals.TOOL:
            self._capture(moment)
            moment.occasions = self._occasions(moment)
        for occasion in moment.occasions:
            moment.restoring |= occasion == signals.RESTORE
            for module in modules_for(occasion):
                if moment.time_left() <= 0:
                    raise alarm.Overtime(f"it ran out of time before {module}")
                self._attempt(moment, _step(module, occasion))

    def _capture(self, moment: Moment) -> None:
        from holdover.ingest.capture import capture

        is_restore = self.signal.occasion == signals.RESTORE
        if self._attempt(moment, self._capture_in_time if is_restore else capture):
            self.is_recorded = True
            return
        self._keep_for_later(moment)
        # Rules and a restore do not need the database: the transcript and the files will do.
        self.has_journal = False
        moment.workspace.use_scratch_journal()
        vars(moment).pop("thread", None)
        if self.signal.occasion in (signals.START, signals.RESTORE):
            self._attempt(moment, capture)

    def _capture_in_time(self, moment: Moment) -> None:
        """A line that is too long to finish must not cost the restore of all that is known."""
        from holdover.ingest.capture import capture, record_signal

        try:
            alarm.ring_in(max(moment.time_left() * _CAPTURE_SHARE, _AT_ONCE))
            capture(moment)
        except alarm.Overtime:
            self._note_overtime(moment, alarm.Overtime("some of the transcript is left for later"))
            moment.workspace.db.rollback()
            moment.thread.reload()
            record_signal(moment)
        finally:
            alarm.ring_in(max(moment.time_left(), _AT_ONCE))

    def _occasions(self, moment: Moment) -> list[str]:
        """The signal's own occasion, after any whose text could not be delivered in its time."""
        own = self.signal.occasion
        occasions = [] if own in (signals.START, signals.RESTORE) else [own]
        if own in _SETTLING and self.signal.carries_text and moment.thread.owed:
            occasions.insert(0, moment.thread.owed)
            if self.signal.lasting:
                self._attempt(moment, lambda moment: moment.thread.update(owed=""))
        return occasions if self.has_journal or own in _SETTLING else []

    def _deliver(self, moment: Moment) -> str:
        from holdover.assembly.delivery import pack_offers, record_delivery

        in_context: set[str] = set()
        self._attempt(moment, lambda moment: in_context.update(moment.in_context))
        packed = pack_offers(moment, in_context)
        if packed.text and self.signal.lasting:
            self._attempt(moment, lambda moment: record_delivery(moment, packed))
        return packed.text

    def _attempt(self, moment: Moment, step: Callable[[Moment], None]) -> bool:
        try:
            step(moment)
        except Exception as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_INTERRUPT":
                raise alarm.Overtime("a query ran out of time") from error
            self._report(moment, error)
            return False
        return True

    def _report(self, moment: Moment, error: Exception) -> None:
        from holdover.hook.failures import report

        if notice := report(moment.workspace.home, self.signal, error):
            moment.notify(notice)

    def _note_overtime(self, moment: Moment, error: alarm.Overtime) -> None:
        from holdover.journal.log import log

        log(
            moment.workspace.home, "note", f"The {self.signal.occasion} hook stopped early: {error}"
        )
        if self.signal.events and not self.is_recorded:
            self._keep_for_later(moment)

    def _keep_for_later(self, moment: Moment) -> None:
        from holdover.ingest.spool import keep_for_later

        self.is_recorded = self._attempt(moment, keep_for_later)


def _step(module: str, occasion: str) -> Callable[[Moment], None]:
    return lambda moment: load_step(module, occasion)(moment)


def _is_switched_off(workspace: Workspace, signal: Signal) -> bool:
    off = is_disabled() or is_excluded(workspace.config, signal.folder)
    pauses.follow_switch(workspace.home, signal.session, off=off)
    if off:
        return True
    return pauses.Pauses(workspace.home, workspace.project_id, signal.session).cover(time.time())
