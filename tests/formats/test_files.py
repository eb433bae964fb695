import os

import pytest

from holdover.formats.errors import FormatError
from holdover.formats.files import MAX_BYTES, read_text


def test_a_bom_and_crlf_make_no_difference(tmp_path):
    (tmp_path / "a").write_bytes("\ufeffcafé\r\ntwo\r\n".encode())
    assert read_text(tmp_path / "a") == "café\ntwo\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"x" * (MAX_BYTES + 1), "limit of 1 MB"), ("a: 1".encode("utf-16"), "save it as UTF-8")],
    ids=["large", "utf-16"],
)
def test_a_refusal_names_its_cause(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(FormatError, match=cause):
        read_text(tmp_path / "a")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "a")
    with pytest.raises(FormatError, match="not a regular file"):
        read_text(tmp_path / "a")


def test_a_link_may_stay_in_the_repository_but_not_leave_it(tmp_path):
    repository, neighbour = tmp_path / "app", tmp_path / "app-private"
    for folder in (repository, neighbour):
        folder.mkdir()
        (folder / "real").write_text("text", encoding="utf-8")
        (repository / f"to-{folder.name}").symlink_to(folder / "real")
    assert read_text(repository / "to-app", within=repository) == "text"
    with pytest.raises(FormatError, match="links out"):
        read_text(repository / "to-app-private", within=repository)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"], ids=["plain", "bom"])
@pytest.mark.parametrize("end", [b"caf\xe9 noir\n", b"caf\xc3"], ids=["latin-1", "cut short"])
def test_bytes_that_are_not_utf8_are_refused_at_their_line(tmp_path, start, end):
    (tmp_path / "a").write_bytes(start + b"fine\r\n" * 5000 + end)
    with pytest.raises(FormatError) as refusal:
        read_text(tmp_path / "a")
    assert str(refusal.value) == f"{tmp_path / 'a'}:5001: it is not UTF-8 text; save it as UTF-8"
    assert "caf\ufffd" in read_text(tmp_path / "a", errors="replace")
