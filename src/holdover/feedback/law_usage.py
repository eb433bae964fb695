"""How often a constitution's entries were injected and used."""

from collections import Counter, defaultdict

from holdover.constitution.denials import count_denials
from holdover.constitution.model import Entry
from holdover.feedback.trials import review_trials
from holdover.store.workspace import Workspace

_TRIALS = (
    "SELECT subject, count(*), sum(sign != ''), sum(tokens) FROM trials"
    " WHERE subject GLOB 'law:*' OR subject GLOB 'guide:*' GROUP BY subject"
)


def law_usage(workspace: Workspace, entries: list[Entry]) -> dict[Entry, Counter[str]]:
    """Each entry's counts of `injected`, `used`, `tokens` and `denied`. A denial is a use."""
    review_trials(workspace)
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for key, injected, used, tokens in workspace.db.execute(_TRIALS):
        usage[_lasting(key)].update(injected=injected, used=used, tokens=tokens)
    laws = [entry for entry in entries if entry.law]
    denials = {_lasting(law.key): n for law, n in count_denials(workspace, laws).items() if n}
    for key, denied in denials.items():
        usage[key].update(used=denied, denied=denied)
    return {entry: usage[_lasting(entry.key)] for entry in entries}


def _lasting(key: str) -> str:
    """An entry's key without its wording, so that its figures survive an edit."""
    return key.rpartition("@")[0]
