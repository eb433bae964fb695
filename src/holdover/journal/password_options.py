"""Finding the passwords that a command line hands to a program."""

import re
from collections.abc import Iterator
from itertools import pairwise

from holdover.journal.secret_values import is_literal
from holdover.text.shell import program_name, read_commands

# Long options that say what they are, such as --password, are found as names.
_OPTIONS = {
    **dict.fromkeys(("mongo", "mongosh", "mongodump", "mongorestore", "mongoexport"), "-p"),
    **dict.fromkeys(("mongoimport", "sshpass", "cqlsh", "login", "7z", "rar", "unrar"), "-p"),
    **dict.fromkeys(("sqlcmd", "bcp", "zip", "unzip", "ipmitool"), "-P"),
    **dict.fromkeys(("mosquitto_pub", "mosquitto_sub"), "-P"),
    **dict.fromkeys(("ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami"), "-w"),
    **dict.fromkeys(("snmpwalk", "snmpget"), "-c -A -X"),
    **dict.fromkeys(("mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump"), "-p"),
    "twine": "-p",
    "redis-cli": "-a",
    "openssl": "-k -pass -passin -passout -password",
    "keytool": "-storepass -keypass -srcstorepass -deststorepass",
    "ssh-keygen": "-N -P",
    "secret": "-b --body --value",
    "add-generic-password": "-w",
    "convertto-securestring": "-String",
}
_ATTACHED_ONLY = ("mysql", "mariadb", "7z", "rar", "unrar")  # after `-p ` comes another argument
# Options that take a user and a password, and the mark between the two.
_PAIRS = {
    "curl": ("-u --user -U --proxy-user", ":"),
    "http": ("-a --auth", ":"),
    "smbclient": ("-U --user", "%"),
    "lftp": ("-u", ","),
}
# A word after which the last argument is a password.
_LAST = {"htpasswd": "-", "rabbitmqctl": "add_user change_password", "net": "use user"}
_WITHOUT_OPTIONS = (*_LAST, "sqlplus", "secrets")
_PROGRAMS = {*_OPTIONS, *_PAIRS, *_WITHOUT_OPTIONS}
_READERS = r"-stdin\b|--with-token|chpasswd|env add|sudo -S|secrets? (?:set|put|create)|\bpasswd\b"
_PIPED = r"""\b(?:echo|printf)(?: -\w+| ["']%s(?:\\n)?["'])? ("[^"]*"|'[^']*'|\S+) ?\|"""
_HERE_STRING = r"""<<< ?("[^"]*"|'[^']*'|\S+)"""
_LONGEST = 1_000  # characters of a command
_MOST_COMMANDS, _MOST_WORDS = 1_000, 60
_MOST_PARSED = 20  # commands in one text; the others are split at spaces, which takes no time


def passwords_in(text: str, cues: list[int]) -> Iterator[tuple[int, int]]:
    """Where the passwords are. `cues` are places at which such a program may be named."""
    seen = parsed = done = 0
    for cue in sorted(cues):
        if cue < done:
            continue
        start = max(cue - _LONGEST // 2, 0)
        start = text.rfind("\n", start, cue) + 1 or start
        line = text[start : cue + _LONGEST].replace("\\\n", "  ").partition("\n")[0]
        done = start + len(line) - (_LONGEST // 2 if len(line) >= _LONGEST else 0)
        for begin, end in _piped(line) if "|" in line or "<<<" in line else ():
            yield start + begin, start + end
        for at, command in _commands(line):
            if (seen := seen + 1) > _MOST_COMMANDS:  # what there is no time for counts as secret
                yield start + at, len(text)
                return
            words = [word.strip("\"'`") for word in command.split()]
            if not any(_passwords(words)):
                continue  # the shell reader is slow to load
            if (parsed := parsed + 1) <= _MOST_PARSED:
                words = _read(command) or words
            for password in filter(is_literal, _passwords(words)):
                if (found := command.rfind(password)) >= 0:
                    yield start + at + found, start + at + found + len(password)


def _piped(line: str) -> Iterator[tuple[int, int]]:
    if re.search(_READERS, line) and (given := re.search(f"{_PIPED}|{_HERE_STRING}", line)):
        group = given.lastindex or 0
        if is_literal(value := given[group].strip("\"'")):
            start = given.start(group) + given[group].find(value)
            yield start, start + len(value)


def _commands(line: str) -> Iterator[tuple[int, str]]:
    """From each program's name on. A command may be quoted in prose or in another command."""
    at, last_option = 0, line.rfind(" -")
    for word in line.split(" "):
        bare = word.rpartition("(")[2].rpartition('"')[2].lstrip("'`\t")
        name = bare.rpartition("/")[2].lower().removesuffix(".exe")
        if name in _PROGRAMS and (at < last_option or name in _WITHOUT_OPTIONS):
            start = at + len(word) - len(bare)
            quote = line[start - 1] if start and line[start - 1] in "\"'`" else "`"
            yield start, re.split(rf"{quote}| (?:&&|\|\|?) |; ", line[start:], maxsplit=1)[0]
        at += len(word) + 1


def _read(command: str) -> list[str]:
    """The command's words, if the shell reader leaves them as they are written."""
    commands = read_commands(command)
    words = commands[0].words if commands else []
    passwords = list(_passwords(words)) if words else []
    return words if passwords and all(one in command for one in passwords) else []


def _passwords(words: list[str]) -> Iterator[str]:
    program = program_name(words[0]).lower()
    if program in _PAIRS:
        options, mark = _PAIRS[program]
        yield from (pair.partition(mark)[2] for pair in _values(words, options, spaced=True))
    elif program in _LAST:
        operands = [word for word in words[1:] if not word.startswith(("-", "/user", "/add"))]
        is_batch = program == "htpasswd" and any(w[:1] == "-" and "b" in w for w in words)
        if is_batch or (len(operands) > 2 and operands[0] in _LAST[program].split()):
            yield from operands[-1:]
    elif program == "sqlplus":
        yield from (word.partition("/")[2].rsplit("@", 1)[0] for word in words[1:3])
    elif program == "secrets" and words[1:2] == ["set"]:
        yield from (word.partition("=")[2] for word in words[2:_MOST_WORDS] if word[:1] != "-")
    elif program in _OPTIONS:
        values = _values(words, _OPTIONS[program], spaced=not program.startswith(_ATTACHED_ONLY))
        if program == "convertto-securestring":
            yield from [word for word in words[1:2] if not word.startswith("-")]
        # sshpass runs another program, whose -p is a port.
        for value in list(values)[: 1 if program == "sshpass" else None]:
            if not re.fullmatch(r"[\d.]+:[\d:]+", value):  # a container's ports
                yield value.removeprefix("pass:")


def _values(words: list[str], options: str, *, spaced: bool) -> Iterator[str]:
    """What these options are given: as `-p x`, `-sp x`, `-px` or `--option=x`."""
    for word, following in pairwise([*words[1:_MOST_WORDS], "-"]):
        for option in options.split() if word.startswith("-") else ():
            is_short = len(option) == 2
            is_cluster = is_short and re.fullmatch(rf"-[a-zA-Z]{{1,4}}{option[1]}", word)
            if word == option or (is_cluster and not word.startswith(option)):
                yield from [following] if spaced and not following.startswith("-") else ()
            elif word.startswith(option + "="):
                yield word[len(option) + 1 :]
            elif is_short and word.startswith(option) and not word.startswith(("-key", "-kdf")):
                yield word[2:]
