"""Relevance for unasked recall: the odds that a topic from the past helps with a prompt.

It is a logistic model of a few features, fitted to 295 model-labelled texts from four teams and to
the `decisions` tasks. The weights kept their signs and rough sizes with each team left out. The
threshold leaves that benchmark some margin. A memory is weighed like a commit message, for lack of
examples.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from math import inf, log1p, sqrt

from holdover.search.documents import COMMIT, TURN
from holdover.search.exchanges import terms_of
from holdover.search.postings import surprise
from holdover.search.topics import Topic
from holdover.text.common_words import is_everyday
from holdover.text.terms import identifiers, terms

_BASE = -8.5
_WEIGHTS = {
    "stress": 2.4,  # the rare terms that it shares, the more if it keeps repeating them
    "in_opening": 0.8,  # those in its question or subject line
    "everyday": 3.3,  # the share of the prompt's ordinary words that it has too
    "copied": -0.7,  # rare terms in the same order, which is mostly a template or a paste
    "rival": -1.5,  # how well the best other topic matches
    "prompt_length": -1.5,  # a long prompt shares more by chance
    "length": 0.63,
    "rulings": 0.8,  # how often a person lays something down in it
    "is_record": 3.7,  # a commit message or a memory, which was written to be kept
    "is_bare": -3.2,  # a commit message without a body
}
_HEAD, _TAIL = 1_000, 400  # characters read of a long prompt; the middle is mostly a paste
_FIRST_TERMS, _LAST_TERMS = 16, 8  # people say what they want before or after what they paste
_SHORTEST = 80  # terms added to every length: a short text is not that much surer a match
_MOST_REPEATS = 5
_BARE = 10  # terms


class PromptTerms:
    """A text's terms, the distinctive ones among them, and the pairs that stand side by side."""

    def __init__(self, text: str) -> None:
        if len(text) > _HEAD + _TAIL:
            text = f"{text[:_HEAD]} {text[-_TAIL:]}"
        if "://" in text:  # all but the end of a link is the same in unrelated ones
            text = " ".join(w.rpartition("/")[2] if "://" in w else w for w in text.split())
        said = terms(text)
        self.all, self.pairs, self.names = set(said), set(pairwise(said)), identifiers(text)
        telling = [term for term in dict.fromkeys(said) if not is_everyday(term)]
        self.distinctive = list(dict.fromkeys(telling[:_FIRST_TERMS] + telling[-_LAST_TERMS:]))


class Evidence:
    """What a topic shares with a prompt. `rates` says how common each distinctive term is."""

    def __init__(self, topic: Topic, prompt: PromptTerms, rates: Mapping[str, float]) -> None:
        self.topic, self.prompt = topic, prompt
        self.said = [term for row in topic.rows for term in terms_of(row)]
        self.counts, length = Counter(self.said), len(self.said) + _SHORTEST
        self.matched = {t: surprise(rate, length) for t, rate in rates.items() if t in self.counts}
        self.strength = sqrt(sum(self.matched.values()))

    def log_odds(self, rival: float) -> float:
        """`rival` is the strength of the best other topic."""
        # A word has many senses, and only a second one shows which is meant. A name has one.
        is_one_of_many = len(self.matched) == 1 and len(self.prompt.distinctive) > 2
        if is_one_of_many and self.prompt.names.isdisjoint(self.matched):
            return -inf
        features = self._features() | {"rival": rival}
        return _BASE + sum(_WEIGHTS[name] * value for name, value in features.items())

    def _features(self) -> dict[str, float]:
        topic, matched, first = self.topic, self.matched, self.topic.rows[0]
        opening = set((first["heading"] or first["body"]).split())
        everyday = self.prompt.all.difference(self.prompt.distinctive)
        pairs = self.prompt.pairs.intersection(pairwise(self.said))
        repeats = {term: log1p(min(_MOST_REPEATS, self.counts[term])) for term in matched}
        return {
            "stress": sqrt(sum(matched[term] * repeats[term] for term in matched)),
            "in_opening": sqrt(sum(matched[term] for term in opening & matched.keys())),
            "everyday": len(everyday & self.counts.keys()) / (1 + len(everyday)),
            "copied": sqrt(sum(min(matched.get(a, 0), matched.get(b, 0)) for a, b in pairs)),
            "prompt_length": log1p(len(self.prompt.all)),
            "length": log1p(len(self.said)),
            "rulings": log1p(sum(row["firmness"] for row in topic.rows if row["type"] != "agent")),
            "is_record": topic.kind != TURN,
            "is_bare": topic.kind == COMMIT and first["body"].count(" ") < _BARE,
        }
