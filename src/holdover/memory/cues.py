"""The words that make a sentence of the user's matter beyond its session.

They are apart from the code that acts on them, which most prompts never need to load.
"""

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


def may_matter(text: str) -> bool:
    """A quick test that most messages fail."""
    lowered = text[:_LONGEST_SCAN].lower().replace("’", "'")
    return any(cue in lowered for cue in _ALL)
