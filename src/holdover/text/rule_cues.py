"""The words that make a sentence of the user's matter beyond its session.

They are apart from the code that acts on them, which most prompts never need to load.

Whether a text sounds like something that was settled, or changed, and not just talked about.

The English by which rewordings of a rule are told from its opposite.
"""

from holdover.text.stems import stem

# What follows one of these is to be kept.
REQUESTS = (
    *("remember that", "remember this:", "remember:", "remember,", "remember to always"),
    *("remember to never", "remember we", "remember i", "remember for", "please remember"),
    *("for future reference", "note for the future", "for future sessions", "in future sessions"),
    *("recuerda que", "lembre-se de que", "souviens-toi que", "retiens que", "merk dir"),
    *("merke dir", "ricorda che", "запомни", "请记住", "记住"),
)
# A sentence with one of these holds from then on.
HENCEFORTH = (
    *("from now on", "going forward", "from here on", "henceforth", "as a rule", "in the future,"),
    *("in future,", "de ahora en adelante", "a partir de ahora", "a partir de agora", "désormais"),
    *("à partir de maintenant", "dorénavant", "ab jetzt", "ab sofort", "von nun an", "отныне"),
    *("d'ora in poi", "vanaf nu", "впредь", "从现在开始", "从现在起", "今后", "以后都", "今後は"),
    *("これからは", "覚えておいて", "앞으로는", "기억해", "以后不要", "以后请", "以后别"),
)
# A command that begins with one of these is a rule.
RULES = ("always ", "never ", "i prefer ", "i always want ", "i never want ", "i'd prefer you ")
WITHDRAWALS = (
    *("forget what i", "forget that", "forget the", "forget my", "ignore what i", "scratch that"),
    *("disregard what i", "disregard my", "take that back", "drop that rule", "never mind that"),
    *("changed my mind", "i withdraw"),
)
CORRECTIONS = (
    "actually",
    "correction",
    "i was wrong",
    "instead of",
    ", not ",
    "no longer",
    " now ",
)

_ALL = (*REQUESTS, *HENCEFORTH, *RULES, *WITHDRAWALS, *CORRECTIONS)
_LONGEST_SCAN = 6_000

_FIRM = (
    " must ", " never ", " always ", " do not ", " don't ", " decided", " decision", " agreed",
    " settled", " rule", " policy", " convention", " deliberate", " intentional", " on purpose",
    " require", " forbid", " banned", " from now on", " going forward",
    "必须", "不要", "禁止", "决定", "必ず", "決定",
)  # fmt: skip
_REVISING = (
    " amend", " supersed", " revis", " revert", " revers", " overrul", " overturn", " withdraw",
    " correction", " no longer", " any more", " anymore", " from now on", " going forward",
    " change of plan", " changed our mind", " changed my mind", " scrap ", " after all",
    " replaces ", " is now ", " are now ", " new rule", " new policy", " exception to ",
    " we said", " we decided", " we agreed", " earlier decision", " previous decision",
    " raise ", " lower ", " relax", " loosen", " tighten", " switch ", " instead of ",
    "改为", "改成", "不再", "更正", "変更", "訂正",
)  # fmt: skip

# Swapping one of these for another leaves a rule as it was.
_LIGHT = frozenset(
    map(
        stem,
        """always use prefer favor favour choose pick stick want like need make sure ensure remember
        note keep put add include insert append write run execute go come forward future now every
        time first already tell say remind repeat instead actually wrong way thing stuff anything
        everything something repo repository project codebase code file line message rule user team
        allow new please pls kindly hey directly straight anymore longer manage manager tool
        work give leave left fine ok okay said silently""".split(),  # noqa: SIM905
    )
)
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "package dependency dep library lib",
        "folder directory dir",
        "delete remove erase",
        "ask confirm confirmation approval approve permission",
        "lint linter",
        "test suite",
        "doc docs documentation document",
        "short brief concise terse succinct",
        "answer reply response respond",
        "hint annotation annotate",
        "function method",
        "change edit modify touch alter",
        "config configuration setting",
        "trailer footer",
        "pr prs",
        "database db",
        "log logger",
        "error exception",
        *("2 two", "3 three", "4 four", "5 five", "6 six", "7 seven", "8 eight", "10 ten"),
    )
    for word in group.split()
}


def may_matter(text: str) -> bool:
    """A quick test that most messages fail."""
    lowered = text[:_LONGEST_SCAN].lower().replace("’", "'")
    return any(cue in lowered for cue in _ALL)


def decision_cue_count(text: str) -> int:
    """How many times the text lays something down."""
    return sum(map(_plain(text).count, _FIRM))


def revises(text: str) -> bool:
    """Whether the text says that something is no longer as it was."""
    plain = _plain(text)
    return any(cue in plain for cue in _REVISING)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = _set(
    """not no never avoid avoiding stop quit omit skip skipping disable disabled ban banned forbid
    forbidden prohibited hate dislike fewer less nunca não pas jamais nicht nie niemals kein keine
    niet nooit не никогда 不 别 勿"""
)
GATES = _set("before after without until unless")
LIMITS = _set("except above below over under least most more may might sometimes")
CHOOSING = _set("use uses using prefer prefers favor favour choose pick with is be")
CONDITIONS = _set("when whenever while for in on if before after during")
ASIDES = _set("it its that they this which he she so as")
FUNCTION_WORDS = NEGATIONS | GATES | LIMITS | _set("a i s d m t")


def term_of(word: str) -> str:
    """One term for a word's forms and plain synonyms, or '' for a word that claims nothing."""
    root = stem(word)
    return "" if root in _LIGHT else _SYNONYMS.get(root, root)


def _plain(text: str) -> str:
    return " " + text.lower().replace("\n", " ").replace("’", "'")
