"""Comparing a list of messages with the one before it: what is new, undone or lost."""

from difflib import SequenceMatcher

from holdover.guard.conversation import Conversation, Loss
from holdover.hosts.loop.lost_context_cues import admits_amnesia, is_summary
from holdover.hosts.loop.messages import ASSISTANT, Message
from holdover.journal import events as kinds

_ALIKE = 0.5  # the share of words that an edited message keeps
_NEARLY_SAME = 0.8  # asked of an older message, where a cut in the middle is as likely
_LONG = 500  # characters
_LONGEST_REPLY = 12  # messages; dropping more of one turn's work is a loss, whatever the intent
_SETTLING = 4  # messages after a restore in which the model may still say that it lacks context


class Change:
    """How a list differs from the conversation's last one.

    `kept` maps a message's place in the list to its position in the journal. `cause` is set if
    history was lost, and `place` is then where the restored state belongs.
    """

    def __init__(self, conversation: Conversation, messages: list[Message]) -> None:
        self.conversation, self.messages = conversation, messages
        self.kept: dict[int, int] = {}
        self.undone: list[int] = []
        self.summaries: set[int] = set()
        self.cause: Loss | None = None
        self.place = 0
        self._marks = [message.mark for message in messages]
        self._compare()
        if not self.cause:
            self._detect_reported_loss()

    def declare(self, cause: Loss) -> None:
        """Note a loss that the list does not show. What was cut was old, so the state goes late."""
        prompts = [place for place, message in enumerate(self.messages) if message.is_prompt]
        ends_in_prompt = prompts[-1:] == [len(self.messages) - 1]
        self.cause, self.place = cause, len(self.messages) - ends_in_prompt

    def _compare(self) -> None:
        view = self.conversation.view
        old = [self.conversation.marks[position] for position in view]
        old_at = new_at = 0
        for old_start, new_start, size in _common_runs(old, self._marks):
            gone, came = view[old_at:old_start], range(new_at, new_start)
            self._judge_gap(gone, came) if size else self._judge_end(gone, came)
            self.kept.update(
                zip(range(new_start, new_start + size), view[old_start:], strict=False)
            )
            old_at, new_at = old_start + size, new_start + size

    def _judge_gap(self, gone: list[int], came: range) -> None:
        """Messages that went, and came, before one that stayed."""
        if gone and self._is_retouched(gone, came):
            self.kept.update(zip(came, gone, strict=True))
            return
        known = {mark: position for position, mark in enumerate(self.conversation.marks) if came}
        self.kept.update({at: known[self._marks[at]] for at in came if self._marks[at] in known})
        if gone and (came or not self._was_for_one_request(gone)):
            self.summaries.update(came)
            self._lose(Loss.SUMMARY if came else Loss.CUT, came.stop)

    def _judge_end(self, gone: list[int], came: range) -> None:
        """Messages that went, and came, after the last one that stayed."""
        is_first_sight = not self.conversation.marks
        if len(gone) > 1 or self.cause or is_first_sight:
            self.summaries.update(at for at in came[:2] if is_summary(self.messages[at].text))
        summarised = bool(self.summaries.intersection(came))
        if not gone and not (summarised and is_first_sight):
            return
        if not summarised and self._is_undone(gone, came):
            self.undone = gone
            return
        prompts = [at for at in came if self.messages[at].is_prompt]
        if len(prompts) > 1 and prompts[0] == came.start:
            first = came.start
            if prompts[1] == first + 1 or len(self.messages[first].text) > _LONG:
                self.summaries.add(first)  # no person's message arrives already followed by another
        cause = Loss.SUMMARY if self.summaries else Loss.CUT if came.start else Loss.RESET
        self._lose(cause, prompts[-1] if prompts else came.start)

    def _lose(self, cause: Loss, place: int) -> None:
        if not self.cause:
            self.cause, self.place = cause, place

    def _is_retouched(self, gone: list[int], came: range) -> bool:
        """Whether old messages were only rewritten in place, as when their attachments go."""
        if len(gone) != len(came) or any(is_summary(self.messages[at].text) for at in came):
            return False
        return all(map(self._is_alike, gone, came))

    def _was_for_one_request(self, gone: list[int]) -> bool:
        """Whether what went is a note before the last prompt, such as retrieved documents."""
        last_two = self.conversation.view[-2:]
        return gone == last_two[:-1] and all(map(self._is_prompt, last_two))

    def _is_undone(self, gone: list[int], came: range) -> bool:
        """Whether the end was edited or regenerated, by someone who meant to drop it."""
        first = self.messages[came.start] if came else None
        if len(gone) == 1 and (came.start or (first and first.is_prompt)):
            return True
        if first and first.is_prompt:
            if self._is_alike(gone[0], came.start, _ALIKE if came.start == 0 else _NEARLY_SAME):
                return True
            return came.start > 0 and [*filter(self._is_prompt, gone)] == gone[:1]
        if not came and came.start > 1 and not self.cause and any(map(self._is_prompt, gone)):
            return True  # back to an earlier turn, to have its reply written again
        is_one_reply = len(gone) <= _LONGEST_REPLY and not any(map(self._is_prompt, gone))
        return came.start > 0 and is_one_reply

    def _is_prompt(self, position: int) -> bool:
        event = self.conversation.event_at(position)
        return event is not None and event.kind == kinds.PROMPT

    def _is_alike(self, position: int, place: int, least: float = 0.0) -> bool:
        """With `least`, that share of words is common; without, one may be part of the other."""
        event, message = self.conversation.event_at(position), self.messages[place]
        if not event or event.kind not in (kinds.PROMPT, kinds.ANSWER) or not message.text:
            return not least and not (message.is_prompt and event and event.kind == kinds.CALL)
        old, new = event.text.split()[:2000], message.text.split()[:2000]
        common = sum(run.size for run in SequenceMatcher(None, old, new).get_matching_blocks())
        if least:
            return common >= least * max(len(old), len(new))
        return common >= _ALIKE * min(len(old), len(new))

    def _detect_reported_loss(self) -> None:
        """Look for a loss that the provider or the model tells of."""
        new = [message for at, message in enumerate(self.messages) if at not in self.kept]
        replies = [message for message in new if message.role == ASSISTANT and message.text]
        thread = self.conversation.thread
        is_settling = thread.context_window and thread.position - thread.window_start < _SETTLING
        if any(message.compaction for message in new):
            self.declare(Loss.PROVIDER)
        elif replies and not is_settling and admits_amnesia(replies[-1].text):
            self.declare(Loss.MODEL)


def _common_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """The start in each list, and the size, of what both have; then their ends, with size 0."""
    head = next(
        (n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None
    )
    head = min(len(old), len(new)) if head is None else head
    runs = [(0, 0, head)] if head else []
    matcher = SequenceMatcher(None, old[head:], new[head:], autojunk=False)
    for old_start, new_start, size in matcher.get_matching_blocks():
        old_start, new_start = old_start + head, new_start + head
        # A last message that equals an old one, such as "go on", is new all the same.
        if size != 1 or new_start + 1 < len(new) or old_start + 1 == len(old):
            runs.append((old_start, new_start, size))
    return runs
