import random
import shlex
import signal

import pytest

from holdover.hook.alarm import HookTimeout, set_alarm
from holdover.journal.commands import checks_in, side_effects_in
from holdover.text.shell import MAX_DEPTH, MAX_LENGTH, Redirect, read_commands
from holdover.text.shell_writes import shell_writes


def found(script):
    return [" ".join(command.words) for command in read_commands(script) if command.program]


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        ("a 1 && b || c; d & e | f", ["a 1", "b", "c", "d", "e", "f"]),
        ('a "x $(b `c`)" <(d)', ["c", "b `c`", "d", "a x $(b `c`) <(d)"]),
        ("if a; then b; elif ! c; then d; else e; fi", ["a", "b", "c", "d", "e"]),
        ("while a; do b; done; time { c; }", ["a", "b", "c"]),
        ("case $x in a|b) c;; *) d;; esac", ["c", "d"]),
        ("f() { a; }", ["a"]),
        ("for n in 1 2; do a $n '$n'; b; done; c $n", ["a 1 $n", "b", "a 2 $n", "c $n"]),
        ("for n in $(a); do b $n; done", ["a", "b $n"]),
        ("for ((i = 0; i > 2; i++)); do a; done", ["a"]),
        ("A=1 sudo -u me env -u B timeout -s KILL 5m /bin/a -x", ["a -x"]),
        ("uv run --with x python3.12 -m pytest", ["pytest"]),
        ("a | xargs -I {} -n1 b {}", ["a", "b {}"]),
        (
            r"find . -exec a {} \; -exec b {} +",
            ["find . -exec a {} ; -exec b {} +", "a {}", "b {}"],
        ),
        ("bash -euo pipefail -c 'a; b' && eval 'c d'", ["a", "b", "c d"]),
        ("command -v a; env", ["command -v a", "env"]),
        ("a 'b; c' \"d && e\" f\\;g # h", ["a b; c d && e f;g"]),
        ("a <<'E'\n$(b)\nE\nc <<E\n$(d)\nE", ["a", "d", "c"]),
        ("\ufeffa \\\r\n b\r\nc\r\n", ["a b", "c"]),
        # The grammar's own tree is wrong about these.
        ("a | b | c\nd e > f\ng", ["a", "b", "c", "d e", "g"]),
        ("a > f b - 2>&1", ["a b -"]),
        ("a\n\\rm b", ["a", "rm b"]),
        ('a "\n\\`b\\`"', ["a \n`b`"]),
        ("a `b` `c`", ["b", "c", "a `b` `c`"]),
        ("a <<E; b\nx\nE\nc", ["a", "b", "c"]),
        ("a <<E 2>&1 | b\nx\nE\nc", ["a", "b", "c"]),
        ("a <<E\nEX\n  E\nrm b\nE\nEc", ["a", "Ec"]),
        ("a <<E\nrm b", ["a"]),
        ("a <<E <<'F'\nx\nE\nrm b\nF\nc", ["a", "c"]),
        ("a <<E > f && b <<F > g\nx\nE\nrm b $(d)\nF\nc", ["a", "d", "b", "c"]),
        ("a <<E; b <<F; c <<G\nE\nF\nit's\nG\nd", ["a", "b", "c", "d"]),
        ("a '<<E <<F'\nb", ["a <<E <<F", "b"]),
        ("bash <<E\na\nE\necho b | sh; sh -n <<< c", ["a", "bash", "echo b", "b", "sh", "sh -n"]),
        ("a {\U00030000 é", ["a {\U00030000 é"]),
    ],
)
def test_the_commands_that_would_run_are_found(script, commands):
    assert found(script) == commands


def test_a_command_has_its_redirections_source_and_wrappers():
    first, second = read_commands("X=1 nohup a 'b c' 2>> log <<E && d\ntext\nE", "/p")
    assert first.arguments == ("b c",)
    assert first.redirects == (Redirect("2>>", "log"), Redirect("<<", "text\n"))
    assert (first.source, first.separator) == ("X=1 nohup a 'b c' 2>> log <<E", "&&")
    assert (first.prefix, second.redirects) == (("X=1", "nohup"), ())


@pytest.mark.parametrize(
    ("script", "folder"),
    [
        ("cd a && cd b; x", "/p/a/b"),
        ("(cd a); y $(cd b); cd c | y; bash -c 'cd d'; x", "/p"),
        ('cd a; cd "$PWD/b"; x', "/p/a/b"),
        ("env -C a x", "/p/a"),
        ("cd $WORK; x", "$WORK"),
        ("cd -; cd /q; x", "/q"),
    ],
)
def test_a_command_knows_its_folder(script, folder):
    assert read_commands(script, "/p")[-1].folder == folder


def test_each_here_document_of_a_line_goes_to_its_own_command():
    first, second = read_commands("a <<E && b <<'F'\none\nE\ntwo\nF")
    assert (first.redirects, second.redirects) == ((("<<", "one\n"),), (("<<", "two\n"),))


def test_assignments_are_filled_in_only_on_request():
    script = "A='b c'; x $A \"$A\"; A=$(y); x $A"
    filled = read_commands(script, assignments=True)
    assert [command.arguments for command in filled] == [("b", "c", "b c"), (), ("$A",)]
    assert read_commands(script)[0].arguments == ("$A", "$A")


def test_a_script_past_a_limit_is_told_from_an_empty_one():
    assert read_commands("# nothing") == ()
    assert read_commands("a" * (MAX_LENGTH + 1)) is None
    assert read_commands("eval " * (MAX_DEPTH + 1) + "a") is None
    assert read_commands("for n in 1 2 3 4 5 6 7 8 9; do " * 12 + "a" + "; done" * 12) is None


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="needs an alarm")
def test_an_alarm_during_a_parse_reaches_the_caller():
    read_commands("load the grammar")
    with pytest.raises(HookTimeout):
        set_alarm(0.05)
        read_commands(")" * 50_000)


def test_no_text_makes_the_reader_raise():
    pieces = [*"'\"`\\$(){}[]<>|&;#=\n\0é\ud800 ", "<<E", "\nE\n", "$(", "a ", "for ", "done "]
    pieces += ["case ", "in ", "cd ", "env -C ", "sh -c ", "find -exec ", "while ", "do "]
    rng = random.Random(0)
    for _ in range(1000):
        commands = read_commands("".join(rng.choices(pieces, k=rng.randrange(20))))
        assert all(command.program or command.redirects for command in commands)


QUOTINGS = [str, "'{}'".format, '"{}"'.format, "\\{}".format, lambda w: f"{w[0]}''{w[1:]}"]
PREFIXES = ["", "env A=1 ", "timeout 5 ", "nohup ", "sudo -u me ", "xargs -n 1 ", "/usr/bin/"]
WRAPPINGS = [
    *(form.format for form in ("( {} )", "{{ {}; }}", "true && {}", "{} | cat", 'x="$( {} )"')),
    *(form.format for form in ("if true; then {}; fi", "for n in 1 2; do {}; done")),
    "cat <<E\ngit commit\nE\n{}".format,
    lambda script: f"bash -c {shlex.quote(script)}",
]


def meaning(script):
    written = {write.path for write in shell_writes(read_commands(script, "/p"))}
    return checks_in(script), side_effects_in(script), written


@pytest.mark.parametrize("plain", ["pytest -q tests", "git push origin main", "rm -f a/b c"])
def test_quoting_or_wrapping_a_command_does_not_change_what_is_found(plain):
    assert any(meaning(plain))
    rng = random.Random(plain)
    for _ in range(200):
        script = rng.choice(PREFIXES) + " ".join(rng.choice(QUOTINGS)(w) for w in plain.split())
        for wrap in rng.sample(WRAPPINGS, rng.randrange(4)):
            script = wrap(script)
        assert meaning(script) == meaning(plain), script
        assert not any(meaning(f"echo {shlex.quote(script)}")), script
