"""The English by which rewordings of a rule are told from its opposite."""

from holdover.search.stems import stem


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


def term_of(word: str) -> str:
    """One term for a word's forms and plain synonyms, or '' for a word that claims nothing."""
    root = stem(word)
    return "" if root in _LIGHT else _SYNONYMS.get(root, root)
