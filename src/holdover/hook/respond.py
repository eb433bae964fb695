"""From a hook event to its reply: the off switch, the capture, the handlers and the delivery."""

import time

from holdover.context.delivery import pack_offers, record_delivery
from holdover.hook import alarm
from holdover.hook.failures import MISSED_RULE, report
from holdover.hook_context import Denial, Handler, HookContext, HookTimeout, Notice, Question
from holdover.hosts.base import Host
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.ingest.capture import capture, record_payload
from holdover.ingest.spool import keep_for_later
from holdover.journal import marks, pauses
from holdover.journal.log import log
from holdover.packing.tokens import count_tokens
from holdover.pipeline.run import handlers_for, run_handler, run_handlers
from holdover.store import costs
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_TIME_LIMITS = {EventType.RESTORE: 5.0, EventType.END: 0.5}
_USUAL_TIME_LIMIT = 1.0
_HANDLERS_SHARE = 0.8  # of the time limit; the rest is for packing and printing
_CAPTURE_SHARE = 0.7  # of a restore's handlers' time
_AT_ONCE = 0.001  # seconds; an alarm in 0 would be none
_LONGEST_REASON = 9_000  # bytes
_SET_BACK = (
    "the clock was set back into a pause or purge, so this session is not recorded for now;"
    " a new one will be"
)
_OPENING = (EventType.START, EventType.RESTORE)
_WITHOUT_CAPTURE = (EventType.TOOL, EventType.OUTCOME)
_CARRY_PENDING = (*_OPENING, EventType.PROMPT, EventType.RESULT, EventType.REQUEST)


def open_context(host: Host, event: HookEvent) -> HookContext | None:
    """The context of a hook call, with its clock started; None where Holdover is switched off."""
    handlers_for(event.type)  # a slow import must not use up the time for the laws
    seconds = _time_limit(event) * _HANDLERS_SHARE
    workspace = Workspace.of_session(event.session, event.folder, time.monotonic() + seconds)
    off = pauses.is_disabled() or pauses.is_excluded(workspace.config, event.folder)
    if off or not pauses.exclusion_fault(workspace.config):
        pauses.follow_switch(workspace.home, event.session, off=off)
    if off:
        return None
    spans = pauses.Pauses(workspace.home, workspace.project_id, event.session)
    is_recordable = spans.follow_clock(event.transcript)
    if spans.is_on():
        return None
    ctx = HookContext(workspace, host, event, seconds)
    if not is_recordable and (notice := report(workspace.home, event, HoldoverError(_SET_BACK))):
        ctx.results.append(Notice(notice))
    return ctx


class Response:
    """Works out one reply. A part that fails is reported, and the others still run."""

    def __init__(self, ctx: HookContext) -> None:
        self.ctx, self.event = ctx, ctx.event
        self.has_journal, self.is_recorded = True, False

    def compose(self) -> Reply:
        """The reply, within the time limit."""
        ctx = self.ctx
        ctx.on_extension = alarm.set_alarm
        if fault := pauses.exclusion_fault(ctx.workspace.config):
            self._report(HoldoverError(fault))
            if self.event.type != EventType.TOOL:  # a typo must not lift a law
                return Reply(notice="\n".join(ctx.texts(Notice)))
            ctx.workspace.use_scratch_journal()
        elif ctx.workspace.config.faults:
            self._report(HoldoverError(ctx.workspace.config.faults[0]))
        try:
            alarm.set_alarm(max(ctx.time_left(), _AT_ONCE))
            if self.event.type not in _WITHOUT_CAPTURE:
                self._capture()
                ctx.event_types = self._event_types()
            run_handlers(ctx, self._report)
        except HookTimeout as error:
            self._note_timeout(error)
        alarm.set_alarm(_time_limit(self.event) + 1)  # a backstop: an answer is worth the wait
        ctx.workspace.deadline = None
        try:
            context = self._deliver() if ctx.items and self.event.carries_text else ""
        except HookTimeout as error:
            if self.event.type != EventType.TOOL:  # only a gate has more than text to give
                raise
            self._note_timeout(error)
            context = ""
        alarm.cancel()
        denials, questions = ctx.texts(Denial), ctx.texts(Question)
        if not ctx.host.can_ask:
            denials, questions = denials + questions, []
        if denials:
            costs.record_cost(ctx.workspace, costs.DENIALS, count_tokens(_reason(denials)))
        return Reply(context, "\n".join(ctx.texts(Notice)), _reason(denials), _reason(questions))

    def _capture(self) -> None:
        is_restore = self.event.type == EventType.RESTORE
        if self._attempt(self._capture_in_time if is_restore else _capture):
            self.is_recorded = True
            return
        self.is_recorded = self._attempt(keep_for_later)
        # Rules and a restore do not need the database: the transcript and the files will do.
        self.has_journal = False
        self.ctx.workspace.use_scratch_journal()
        vars(self.ctx).pop("thread", None)
        if self.event.type in _OPENING:
            self._attempt(_capture)

    def _capture_in_time(self, ctx: HookContext) -> None:
        """A line that is too long to finish must not cost the restore of all that is known."""
        try:
            alarm.set_alarm(max(ctx.time_left() * _CAPTURE_SHARE, _AT_ONCE))
            _capture(ctx)
        except HookTimeout:
            self._note_timeout(HookTimeout("some of the transcript is left for later"))
            ctx.workspace.db.rollback()
            ctx.thread.reload()
            record_payload(ctx)
        finally:
            alarm.set_alarm(max(ctx.time_left(), _AT_ONCE))

    def _event_types(self) -> list[EventType]:
        """The event's own type, after any whose text could not be delivered in its time."""
        own = self.event.type
        event_types = [] if own in _OPENING else [own]
        if own in _CARRY_PENDING and self.event.carries_text and (pending := self._pending()):
            event_types.insert(0, EventType(pending))
            if self.event.lasting:
                self._attempt(lambda ctx: _claim(ctx, pending))
        return event_types if self.has_journal or own in _CARRY_PENDING else []

    def _pending(self) -> str:
        """The start or restore that is due, or that a worker took for this call before it died."""
        thread = self.ctx.thread
        if thread.owed or not self.event.call_id:
            return thread.owed
        call_id, _, claimed = marks.read_mark(thread, marks.CLAIMED).partition(" ")
        return claimed if call_id == self.event.call_id else ""

    def _deliver(self) -> str:
        in_context: set[str] = set()
        self._attempt(lambda ctx: in_context.update(ctx.in_context))
        packed = pack_offers(self.ctx, in_context)
        if packed.text and self.event.lasting:
            self._attempt(lambda ctx: record_delivery(ctx, packed))
        return packed.text

    def _attempt(self, handler: Handler) -> bool:
        return run_handler(self.ctx, handler, self._report)

    def _report(self, error: Exception) -> None:
        if notice := report(self.ctx.workspace.home, self.event, error):
            self.ctx.results.append(Notice(notice))

    def _note_timeout(self, error: HookTimeout) -> None:
        log(self.ctx.workspace.home, "note", f"The {self.event.type} hook stopped early: {error}")
        if self.event.type == EventType.TOOL and not self.ctx.texts(Denial):
            self.ctx.results.append(Notice(MISSED_RULE))
        if self.event.events and not self.is_recorded:
            self.is_recorded = self._attempt(keep_for_later)


def _capture(ctx: HookContext) -> None:
    if not ctx.host.has_transcript:  # whose lines would give each event its position
        ctx.thread.update(position=ctx.thread.position + 1)
    capture(ctx)


def _claim(ctx: HookContext, pending: str) -> None:
    """Take a pending text at once, so that a hook that runs beside this one does not repeat it."""
    if ctx.event.call_id:
        marks.write_mark(ctx.thread, marks.CLAIMED, f"{ctx.event.call_id} {pending}")
    ctx.thread.update(owed="")


def _reason(texts: list[str]) -> str:
    return "\n\n".join(texts).encode(errors="replace")[:_LONGEST_REASON].decode(errors="ignore")


def _time_limit(event: HookEvent) -> float:
    return _TIME_LIMITS.get(event.type, _USUAL_TIME_LIMIT)
