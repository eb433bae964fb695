"""Finding what overturned an answer: the user's objection, a later change, a lesson or a revert.

Words cannot prove that, so the sentence that seems to overturn it is always shown.
"""

from holdover.recall.ranking import Candidate, Statement
from holdover.search.documents import COMMIT, MEMORY, NOT_WITHHELD
from holdover.search.exchanges import Exchange, exchange_at
from holdover.search.query import Match
from holdover.text.common_words import is_everyday

# Shares of the question that the sentence must hold. A reply need not repeat what it answers.
_IN_A_REPLY, _IN_A_LATER_OBJECTION, _IN_A_LATER_REPORT = 0.1, 0.4, 0.6
_FROM_ELSEWHERE = 0.75  # in another session, a few shared words are mostly about something else
_REVERT = f"""
    SELECT number FROM documents WHERE kind = '{COMMIT}' AND at >= :at AND {NOT_WITHHELD}
    AND instr(text, 'This reverts commit ' || :commit) ORDER BY at DESC"""


def final_word_first(ranked: list[Candidate], *, may_add: bool) -> list[Candidate]:
    """Mark what was overturned, and put whatever replaced it ahead of it.

    Without `may_add`, only what is among the ranked is put there.
    """
    known = {one.exchange.rows[0]["id"]: one for one in ranked}
    placed: list[Candidate] = []
    visited: set[Candidate] = set()

    def candidate(exchange: Exchange, beside: Candidate) -> Candidate:
        match = Match(0.0, beside.match.scope, exchange.documents[0])
        return known.setdefault(exchange.rows[0]["id"], Candidate(exchange, match, beside.question))

    def place(one: Candidate) -> None:
        visited.add(one)
        later = None
        if revert := _revert_of(one.exchange):
            later = candidate(revert, one)
            one.overturned_by = later.statements[0]
        elif one.exchange.conclusion and (reply := one.exchange.following):
            later = candidate(reply, one)
            one.overturned_by = _objection(one, later)
        if not one.overturned_by and (later := _later_change(one, ranked)):
            one.overturned_by = later.reversal
        if later and one.overturned_by and later not in visited and (may_add or later in ranked):
            later.score = one.score
            place(later)
        placed.append(one)

    for one in ranked:
        if one not in visited:
            place(one)
    return placed


def _revert_of(exchange: Exchange) -> Exchange | None:
    """The commit that reverted this one, or one that was made in this exchange."""
    db = exchange.db
    own = exchange.documents[0].tags[:1] if exchange.kind == COMMIT else []
    for commit in own or [commit.reference for commit in exchange.commits]:
        values = {"at": exchange.rows[0]["at"], "commit": commit[:7]}
        if row := db.execute(_REVERT, values).fetchone():
            return exchange_at(db, row[0])
    return None


def _objection(one: Candidate, reply: Candidate) -> Statement | None:
    on_it = [said for said in reply.objections if said.share >= _IN_A_REPLY and _shared(one, said)]
    return max(on_it, key=lambda said: said.share, default=None)


def _later_change(one: Candidate, ranked: list[Candidate]) -> Candidate | None:
    """The best that takes back the very thing, unless this one tells of that change itself."""
    weights = one.question.weights
    subject = max(one.passage & weights.keys(), key=lambda term: (weights[term], term), default="")
    own = one.reversal.share if one.reversal else 0.0
    later = (
        other
        for other in ranked
        if (said := other.reversal) and other.exchange.rows[0]["at"] > one.exchange.at
        if said.share >= (_IN_A_LATER_OBJECTION if said in other.objections else _IN_A_LATER_REPORT)
        if own < _IN_A_LATER_OBJECTION and subject in said.terms
        if _shared(one, said) > 1
        if said.share >= _FROM_ELSEWHERE or not _is_elsewhere(other.exchange, one.exchange)
    )
    return next(later, None)


def _is_elsewhere(later: Exchange, earlier: Exchange) -> bool:
    return later.kind != MEMORY and later.session != earlier.session


def _shared(one: Candidate, said: Statement) -> int:
    return sum(not is_everyday(term) for term in one.passage & said.terms)
