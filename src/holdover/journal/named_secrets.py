"""Finding the values that stand beside a secret-like name, in code, settings, tables and prose."""

import re
from collections.abc import Iterator
from itertools import islice

from holdover.journal.secret_names import DOUBTFUL, LOGIN, PASSWORD, SECRET, TOKEN, VAGUE, Name
from holdover.journal.secret_values import (
    is_identifier,
    is_literal,
    looks_generated,
    looks_like_key,
    looks_like_password,
)

Span = tuple[int, int]

_REACH = 200  # characters from a name to the start of its value
_LONGEST_VALUE = 4_000
_MOST_ROWS = 200
_MOST_IN_FULL, _MOST_NAMES = 500, 5_000  # in one text; past the first, only assignments are read
_VERBS = ("pass", "pin")
# What may stand between a name and its value. The groups tell an assignment from a mere neighbour.
_LINK = r"""(?x) (?:\\?["'`]|\*\*|__|\]|</(?:b|strong|code)>){0,3}+ (?:
    (?P<field> (?:</\w+>|,|:?[ ]\{)?
        (?:\s{0,40}+"?(?:[tT]ype|description|sensitive)"?[ ]{0,12}[:=][ ]?(?:"[^"\n]*"|\w+),?){0,3}
        \s{0,40}+(?:<(?:string|value)>|--value[ =]
        |\\?["']?(?:[a-zA-Z]*[vV]alue|default)\\?["']?[ ]{0,12}+[:=]) | >(?=[^<\n]{1,200}</) )
  | (?P<sign> (?:[ ]?:[ ]?[\w&'<>\[\]|. ]{1,24}?[ ]|[ ]string[ ])=(?!=) | [ \t]{0,40}+
        (?:=>|:=|<-|:-|[?+]=|===?(?=[ ]?["'])|->|→|=(?!=)|:(?!:)|[：＝是为は])
        (?:[ ]?[|>]-?(?=\r?\n))? )
  | (?P<argument> \)?[ ]?(?:,|\|\||\?\?|or\b|(?:\.(?:fill|type|send_?[kK]eys))?\()
        (?=[ ]?\\?["']) )
  | [ \t] | \n(?=\n[^\s#]{6,200}+(?:\n|\Z)) )
  (?:\*\*|__|</\w+>(?=[ ]))? [ \t]{0,40}+ (?P<below>\r?\n[ \t]{0,40}+)? (?:\*\*)?
  (?:(?i:bearer|basic|token)[ ] | [bruNL@](?=["']) | (?P<list>\[\s{0,40}+(?=["'])|(?<=\s\s)-[ ])
    | (?P<call>(?:new[ ])?[\w:.\[\]]{1,24}\((?:default=)?(?=["'])) )?"""
_WRAPPER = r"\bSec(?:ret|ure)\w*\("
_FIRST_ARGUMENT = r"""(?:\w\( ?['"][#.]?|\[\w+=['"]?)\Z"""  # or a field that it selects
# Mail providers issue these. The consonants tell them from four short words.
_APP_PASSWORD = r"(?=[a-z ]{0,16}[b-df-hj-np-tv-xz]{3})(?:[a-z]{4} ){3}[a-z]{4}(?![ ]?\w)"
_PAIR = rf"""[ =:]{{0,3}}[(\[]\s*(["'])[\w.@+-]+\1, ?(["'])({_APP_PASSWORD}|[^\n"' ]+)\2\s*[)\]]"""
_WORD = r"""[^\s"'`“”‘’«»，。]+"""
_NAMED = r"[\da-f]+|[a-z\d]+[-_][\w@.-]+|.*[=:\[].*"  # a hash, a branch, a package, code
_HASH_OR_NAME = r"[\da-f]{7,12}|[a-z]+-[a-z\d-]{1,28}"
_UUID_START = r"[\da-f]{8}(?:-[\da-f]{4}){3}-"
_LEADS = {"is", "was", "to", "be", "now", "as", "use", "with", "it's", "s", "are", "ist", "est"}
_LEADS |= {"es", "é", "lautet", "=", "-", "—", "–", "->", "→", "=>", "|", "try"}
_SENT = ("auth", "authorization", "credential", "credentials", "-key", "cookie")
_OF_OTHER_THINGS = ("commit", "sha", "hash", "id", "uuid", "checksum", "digest", "fingerprint")


def named_secrets(text: str, names: Iterator[Name]) -> Iterator[Span]:
    """Where the secrets are that these names announce. What there is no time for counts as one."""
    for name in islice(names, _MOST_IN_FULL):
        yield from _values_of(text, name)
    for name in islice(names, _MOST_NAMES):
        if name.kind != LOGIN and (span := _assigned(text, name)):
            yield span
    for name in islice(names, 1):
        yield name.end, len(text)


def _values_of(text: str, name: Name) -> Iterator[Span]:
    if text[name.start : name.end].lower() in _VERBS and not _is_noun(text, name):
        return
    if name.kind == LOGIN:
        yield from _of_login(text, name)
    elif span := _assigned(text, name):
        yield span
        return
    if name.kind in (PASSWORD, SECRET, TOKEN):
        yield from _in_column(text, name)
        yield from _inserted(text, name)
    if name.kind != LOGIN and (name.kind != VAGUE or text[name.start : name.end] == "key"):
        yield from [span] if (span := _after_name(text, name)) else _before_name(text, name)


def _is_noun(text: str, name: Name) -> bool:
    """Whether `pass` or `pin` is given a value, and is no verb and no test's verdict."""
    before = text[max(0, name.start - 40) : name.start].lower()
    after = text[name.end : name.end + 8].lstrip("\"'*] ")
    if after.startswith(("=", "is ")) or before.endswith(("my ", "the ")):
        return True
    if after.startswith(":"):
        is_verb = before.endswith((" to ", "would ", "should ", "must ", "tests ", "all ", "will "))
        return not (is_verb or text[name.start : name.end].isupper())
    return bool(re.search(r"(?:user(?:name)?|login):? \S+ (?:and |/ |with )?\Z", before))


def _assigned(text: str, name: Name) -> Span | None:
    link = re.compile(_LINK).match(text, name.end, name.end + _REACH)
    if not link:
        return None
    written, before = text[name.start : name.end], text[max(0, name.start - 12) : name.start]
    is_spaced = not (link["field"] or link["sign"] or link["argument"])
    is_tight = link[0] in ("=", ":-") and not before.endswith(("(", ", "))
    is_setting = is_tight or bool(link["field"])
    if is_spaced:
        is_option = written[0] == "-" and link[0][0] != "`"  # not one that is only spoken of
        is_setting = is_option or before.endswith(("ENV ", "setx ", "setenv "))
    start, end, is_quoted = _value_at(text, link.end(), before, is_tight and written.isupper())
    value = text[start:end]
    if not is_literal(value) or value[0] == "-" or (link["below"] and value.endswith(":")):
        return None
    is_listed = link["argument"] and "," in link[0] and not re.search(_FIRST_ARGUMENT, before)
    if is_listed and not (written.startswith("--") and looks_like_password(value)):
        return None  # one name in a list of names
    if link["argument"] and before.endswith("/"):
        return None  # a path
    if is_spaced and not is_setting and not _is_settings_line(text, name, value):
        return None
    if name.kind == VAGUE:
        is_sent = is_tight or written.isupper() or written.lower().endswith(_SENT)
        is_short_key = written.isupper() and written.endswith("_KEY") and _is_mixed_case(value)
        is_key = looks_like_key(value, 12 if is_short_key else 20) and (is_setting or not is_spaced)
        is_id = is_identifier(value) or re.search(f"{_UUID_START}|/.*[.-]", value)
        is_key &= not is_id or (written.isupper() and "KEY" in written and is_identifier(value))
        return (start, end) if is_key and (is_sent or _is_mixed_case(value)) else None
    if looks_like_key(value, 16 if is_spaced and not is_setting else 10):
        return start, end
    is_generated = not is_spaced and looks_generated(value)
    if name.kind != TOKEN and (is_generated or re.fullmatch(_APP_PASSWORD, value)):
        return start, end
    if link["list"] or (not is_quoted and value[0] in "([{"):
        return None
    # Only a wrapper such as `SecretStr` takes the value itself; other calls take a name or option.
    is_direct = not link["below"] and (not link["call"] or re.search(_WRAPPER, link["call"]))
    is_stated = is_direct and (is_setting or (is_quoted and not is_spaced))
    if name.kind == DOUBTFUL:
        is_secret = looks_like_password(value)
    elif name.kind == TOKEN:
        is_secret = looks_like_password(value) and len(value) >= 8 and not is_spaced
        is_secret &= is_quoted or not re.search(r"[=(\[]", value.rstrip("="))
        is_secret |= is_setting and written.isupper() and len(value) >= 8 and value.isalpha()
    elif is_stated:
        is_secret = _is_chosen(value, name, written, is_quoted)
    else:
        is_pin = value.isdigit() and len(value) >= 4 and name.kind == PASSWORD and not is_spaced
        is_last = text[end : end + 1] in ("", "\n", "\r") and link[0].strip("* ") in (":", "=")
        is_bare = is_last and not link["below"] and _is_bare_password(value, written)
        is_secret = looks_like_password(value) or is_pin or is_bare
    return (start, end) if is_secret else None


def _is_settings_line(text: str, name: Name, value: str) -> bool:
    """Whether a word that merely follows a name may be its value, as in `requirepass …`."""
    is_in_path = text[name.start - 1 : name.start] == "/" and name.kind == PASSWORD
    is_hash_or_name = name.kind != PASSWORD and re.fullmatch(_HASH_OR_NAME, value)
    return not (is_in_path or is_hash_or_name)


def _value_at(text: str, start: int, before: str, is_variable: bool) -> tuple[int, int, bool]:
    """The span of the value that begins here, and whether it is in quotes."""
    rest = text[start : start + _LONGEST_VALUE]
    if quoted := re.match(r"""(\\?["'`])((?:\\.|[^\n])*?)\1|([“‘«])([^\n”’»]*)""", rest[:600]):
        begin, end = quoted.span(2 if quoted[1] else 4)
        return start + begin, start + end, True
    if rest.startswith("<") and (placeholder := re.match(r"<\w[\w ,./-]{0,80}>", rest)):
        return start, start + placeholder.end(), False
    if spaced := re.match(_APP_PASSWORD, rest):
        return start, start + spaced.end(), False
    opening = len(rest) - len(rest.lstrip("\\\"'`"))
    # In a query, a connection string or an element, the next part follows without a space.
    stops = {"?": "&#", "&": "&#", ";": ";", "<": "<", "{": "}"}.get(before[-1:], "")
    found = re.match(rf"""(?:[^\s"'`，。{stops}\\<]|\\(?![nrt"'])|<(?!/))*""", rest[opening:])
    value = found[0] if found else ""
    if not is_variable:
        value = re.split(r"[,;&](?=[\w ]{2,30}[=:])|\]\((?=[/#.]|http)", value, maxsplit=1)[0]
    value = value.rstrip(",;.").removesuffix("**:").removesuffix("**")
    for pair in ("()", "[]", "{}"):
        if value.count(pair[1]) > value.count(pair[0]):
            value = value.rstrip(pair[1] + ",;")
    return start + opening, start + opening + len(value), False


def _is_chosen(value: str, name: Name, written: str, is_quoted: bool) -> bool:
    """Whether what is plainly assigned to a password's name is one, however ordinary it looks."""
    if " " in value:
        return name.kind == PASSWORD and _is_passphrase(value)
    if looks_like_password(value):
        return True
    if not is_quoted and re.search(r"[(\[<$]|^[\w.?]+\.\w+$|^/", value):
        return False
    if re.fullmatch(r"[\^~v]\d+(?:\.\d+)+|(?:/[a-z][\w.-]*){2,}", value):
        return False  # a version, or a path
    is_own_name = written.lower().strip("-") in value.lower() and len(written) > 2
    if value.isdigit():
        return len(value) >= 4 and name.kind == PASSWORD
    is_constant = value.isupper() and "_" in value
    return not (is_own_name or is_constant) and len(value) >= (4 if name.kind == PASSWORD else 8)


def _is_passphrase(words: str) -> bool:
    is_message = words[0].isupper() or words[0] in ",+ )" or "pass" in words.lower()
    return not is_message and words.count(" ") < 24


def _is_bare_password(value: str, written: str) -> bool:
    """Whether a bare word that ends a line of settings is no variable or type."""
    is_named_in_full = "passw" in written.lower() or written.isupper()
    return is_named_in_full and bool(re.fullmatch(r"[a-z]{5,}(?<!ed)|\w+(?:-\w+){2,}", value))


def _is_mixed_case(value: str) -> bool:
    return not (value.islower() or value.isupper())


def _words_after(text: str, name: Name, most: int) -> Iterator[tuple[str, int, str]]:
    """Each word to the end of the sentence: the one before it, its start, and itself."""
    previous, done = "", name.end
    found = re.compile(_WORD).finditer(text, name.end, name.end + 2 * _REACH)
    for word in islice(found, most):
        is_introduced = previous.endswith(":") or previous in ("is", "```")
        gap = text[done : word.start()]
        is_glued = previous and gap not in ("'", "’") and not any(map(str.isspace, gap))
        if ("\n" in gap and not is_introduced) or is_glued:
            return  # another line, or code
        bare = word[0].lstrip("(*").rstrip(".,;:)*?")
        yield previous, word.start() + word[0].find(bare), bare
        if word[0].endswith((".", ";")):
            return
        previous, done = word[0].lower().strip("*") or previous, word.end()


def _after_name(text: str, name: Name) -> Span | None:
    """As in "the password for staging is …"."""
    is_password = name.kind == PASSWORD
    is_in_path = text[name.start - 1 : name.start] == "/"
    if is_in_path or text[name.end : name.end + 1] not in (" ", ":", "\n", "*", "`", ",", "?", "'"):
        return None
    if is_password and text.startswith((' is "', " is '", " is “", ' to "'), name.end):
        start, end, is_quoted = _value_at(text, name.end + len(" is "), "", False)
        if is_quoted and text.count(" ", start, end) > 1 and _is_passphrase(text[start:end]):
            return start, end
    for number, (previous, start, word) in enumerate(_words_after(text, name, 10)):
        is_led = previous in _LEADS or previous.endswith(":")
        is_quoted = text[start - 1] in "\"'“" and text[start + len(word) :][:1] in "\"'”"
        if previous.strip(":(") in _OF_OTHER_THINGS or "=" in word.rstrip("="):
            break
        if is_password and is_led and is_literal(word):
            is_said = previous in ("is", "to") and number < 5
            is_odd = is_quoted or word.count("-") > 2 or (word.isdigit() and len(word) > 3)
            if looks_like_password(word) or (is_said and (is_odd or looks_like_key(word, 10))):
                return start, start + len(word)
        is_plain = is_led and name.kind != VAGUE
        is_key = len(word) >= 16 and looks_like_key(word, 16 if is_plain else 24)
        is_id = is_key and (is_identifier(word) or re.search(_UUID_START, word))
        if is_key and (is_plain or (number < 5 and not is_id)):
            return start, start + len(word)
    return None


def _before_name(text: str, name: Name) -> Iterator[Span]:
    """As in "use … as the token"."""
    start = max(0, name.start - _REACH)
    before = text[start : name.start]
    if " as " in before[-40:] or " is " in before[-40:] or " for " in before[-40:]:
        said = r"""(?<!\S)["'`]?([^\s"'`]{6,})["'`]? (?:as|is|for)(?: [\w']+){0,3} \Z"""
        looks_secret = looks_like_password if name.kind == PASSWORD else looks_like_key
        if (found := re.search(said, before)) and looks_secret(found[1]):
            yield start + found.start(1), start + found.end(1)


def _of_login(text: str, name: Name) -> Iterator[Span]:
    """As in "log in as ann / …", "credentials: ann:…" and `login("ann", "…")`."""
    after = text[name.end : name.end + _REACH]
    written = text[name.start : name.end].lower()
    if "(" in after[:4] or "[" in after[:4]:
        is_vague = written.endswith(("log", "sign", "user", "account"))
        found = re.match(_PAIR, after)
        if found and (looks_like_password if is_vague else is_literal)(found[3]):
            yield name.end + found.start(3), name.end + found.end(3)
        return
    if written.endswith(("log", "sign")) and not after.startswith((" in", " on")):
        return
    if ("cred" in written or "auth" in written) and (
        span := _assigned(text, name._replace(kind=VAGUE))
    ):
        yield span
    if not after.startswith((" ", ":", "*", "=")):
        return
    if after[0] == "=" or (after[0] == ":" and written.endswith(("user", "username"))):
        name = name._replace(end=name.end + 1)  # the user comes first
    most = 4 if written.endswith(("user", "username", "auth", "authenticate")) else 12
    for previous, start, word in _words_after(text, name, most):
        user, mark, rest = word.partition(":" if ":" in word else "/")
        if mark and re.fullmatch(r"[A-Za-z][\w.@+-]*", user) and "/" not in rest:
            start, word, previous = start + len(user) + 1, rest, "/"
        is_strong = _is_mixed_case(word) and any(map(str.isdigit, word))
        is_second = previous in ("/", ":") or (previous in ("and", "with", "using") and is_strong)
        is_first = not previous and written in ("login", "auth")  # as in `vault login …`
        is_given = looks_like_key(word, 20) if is_first else False
        if (is_given and not is_identifier(word)) or (
            is_first and is_strong and text[name.start : name.end] == "AUTH"
        ):
            yield start, start + len(word)
        elif is_second and looks_like_password(word) and not re.fullmatch(_NAMED, word):
            yield start, start + len(word)
            return


def _in_column(text: str, name: Name) -> Iterator[Span]:
    """The cells below a heading in a Markdown table, a query's result or a CSV file."""
    left = text[max(0, name.start - _REACH) : name.start].rpartition("\n")[2]
    right, newline, _ = text[name.end : name.end + _REACH].partition("\n")
    mark = (left.rstrip(' *"')[-1:] or right.lstrip(' *"')[:1]) if newline else ""
    if mark not in ("|", ",", "\t") or right.lstrip(' *"\r')[:1] not in ("", mark):
        return
    column, count = left.count(mark), (left + right).count(mark)
    looks_secret = looks_like_password if name.kind == PASSWORD else looks_like_key
    start = name.end + len(right) + 1
    for row in text[start : start + _MOST_ROWS * _REACH].split("\n", _MOST_ROWS)[:_MOST_ROWS]:
        cells = row.split(mark)
        if row.strip("-+|:├─┼┤ \r"):
            value = cells[column].strip(' `"*\r') if len(cells) == count + 1 else None
            if value is None or value.lower() == text[name.start : name.end].lower():
                return
            if looks_secret(value):
                at = start + len(mark.join(cells[: column + 1])) - len(cells[column])
                at += cells[column].find(value)
                yield at, at + len(value)
        start += len(row) + 1


def _inserted(text: str, name: Name) -> Iterator[Span]:
    """The value for a column of an SQL INSERT."""
    after = text[name.end : name.end + 3 * _REACH]
    if "values" in after[:_REACH].lower():
        row = re.match(r"""(?i)([\w, "`]*)\)\s*values\s*\(((?:'[^']*'|[^')])*)\)""", after)
        cells = list(re.finditer(r"'([^']*)'|[^\s,']+", row[2])) if row else []
        if row and (from_end := row[1].count(",") + 1) <= len(cells):
            cell, start = cells[-from_end], name.end + row.start(2)
            if cell[1] and is_literal(cell[1]):
                yield start + cell.start(1), start + cell.end(1)
