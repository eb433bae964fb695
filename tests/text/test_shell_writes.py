import os

import pytest

from holdover.text.shell import read_commands
from holdover.text.shell_writes import shell_writes


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("make 2>&1 >out.log", ["out.log"]),
        ("echo a >> 'my notes' && rm -rf dist/x", ["my notes", "dist/x"]),
        ("cd sub; touch a", ["sub/a"]),
        ("(cd sub && touch a); touch b", ["sub/a", "b"]),
        ("date | sudo tee -a log", ["log"]),
        ("sed -i -e 's/a/b/' -e 's/c/d/' old.txt", ["old.txt"]),
        ("cp old.txt sub", ["sub/old.txt"]),
        ("git mv old.txt new.txt", ["new.txt", "old.txt"]),
        ("cat > a <<'END'\nrm b > c\nEND\ntouch d", ["a", "d"]),
        ("sed -n 1p old.txt", []),
        ("git commit -m 'rm x > y'", []),
        ('git commit -m "$(cat <<EOF\nSay "a > b"\nEOF\n)"', []),
        ("grep rm old.txt # > note", []),
        ("[[ a > b ]]", []),
        ("echo $((2 > 1))", []),
        ("diff <(ls) old.txt >&2", []),
        ('cd "$WORK" && touch a', []),
        ("git rm --cached old.txt", []),
    ],
)
def test_only_plain_writes_are_found(tmp_path, command, paths):
    (tmp_path / "sub").mkdir()
    (tmp_path / "old.txt").touch()
    found = [write.path for write in shell_writes(read_commands(command, str(tmp_path)))]
    assert found == [os.path.join(tmp_path, *path.split("/")) for path in paths]


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("echo 'hello there' > a", "hello there"),
        ("cat <<E > a\nhello\nE", "hello\n"),
        ("x > a", ""),
    ],
)
def test_the_written_text_is_known_where_the_command_shows_it(command, text):
    assert [write.new for write in shell_writes(read_commands(command, "/p"))] == [text]
