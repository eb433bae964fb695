"""Reduce the forms of an English word to one stem."""

_VOWELS = frozenset("aeiouy")
_IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat became:become began:begin begun:begin bought:buy broke:break
    broken:break brought:bring built:build came:come caught:catch children:child chose:choose
    chosen:choose drawn:draw drew:draw driven:drive drove:drive eaten:eat fell:fall felt:feel
    flew:fly forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give
    given:give goes:go going:go gone:go grew:grow grown:grow heard:hear held:hold hid:hide
    hidden:hide hung:hang indices:index kept:keep knew:know known:know lost:lose made:make
    meant:mean men:man met:meet paid:pay ran:run said:say sang:sing sat:sit saw:see seen:see
    sent:send shown:show slept:sleep sold:sell spent:spend spoke:speak stood:stand taken:take
    taught:teach thought:think threw:throw thrown:throw told:tell took:take used:use using:use
    went:go women:woman wore:wear written:write wrote:write""".split()  # noqa: SIM905
)
# Ending, replacement, and the fewest letters that must come before it. The first match wins.
_DERIVED = (
    ("ization", "", 4), ("isation", "", 4), ("ication", "y", 4), ("ation", "", 4),
    ("ssion", "ss", 2), ("tion", "t", 3), ("ment", "", 4), ("ness", "", 3), ("ility", "le", 3),
    ("ity", "", 5), ("ency", "ent", 3), ("ence", "ent", 4), ("ancy", "ant", 3), ("ance", "", 5),
    ("ful", "", 4), ("ure", "", 4), ("ize", "", 4), ("ise", "", 5), ("iz", "", 4),
    ("ator", "", 4), ("ate", "", 4), ("ive", "", 5), ("ier", "y", 4), ("er", "", 5), ("al", "", 5),
)  # fmt: skip
_ENDINGS = tuple(ending for ending, _, _ in _DERIVED)


def stem(word: str) -> str:
    """The stem of a lower-case word: `retries`, `retried` and `retrying` give the same one."""
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or not (word.isascii() and word.isalpha()):
        return word
    word = _underived(_uninflected(_singular(word)))
    if len(word) > 4 and word[-1] == word[-2] and word[-1] not in "aeiousfz":
        return word[:-1]
    if word[-1] == "y" and word[-2] not in _VOWELS:
        return word[:-1] + "i"
    return word[:-1] if word[-1] == "e" and not _is_short(word[:-1]) and len(word) > 3 else word


def _singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "tuses")):
        return word[:-2]
    return word[:-1] if word[-1] == "s" and not word.endswith(("ss", "us", "sis")) else word


def _uninflected(word: str) -> str:
    if word.endswith("ly") and len(word) > 6 and not word.endswith("ply"):
        word = word[:-2]
    if word.endswith("ied") and len(word) > 4:
        return word[:-3] + "y"
    root = word[:-3] if word.endswith("ing") else word[:-2] if word.endswith("ed") else ""
    if len(root) < 3 or word.endswith("eed") or _VOWELS.isdisjoint(root):
        return word
    if len(root) > 3 and root[-1] == root[-2] and root[-1] not in "lsfz":
        return root[:-1]
    return root + "e" if _is_short(root) or root.endswith(("at", "ur", "is", "iv", "nc")) else root


def _underived(word: str) -> str:
    if word.endswith(_ENDINGS):
        for ending, replacement, shortest in _DERIVED:
            if word.endswith(ending) and len(word) - len(ending) >= shortest:
                return word[: -len(ending)] + replacement
    return word


def _is_short(root: str) -> bool:
    """One syllable that a final e would change, as in `plan` and `plane`."""
    return (
        len(root) >= 3
        and root[-1] not in "aeiouwxy"
        and root[-2] in _VOWELS
        and _VOWELS.isdisjoint(root[:-2])
    )
