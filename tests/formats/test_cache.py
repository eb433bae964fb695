import os

import pytest

from holdover.formats.cache import load_compiled
from holdover.formats.errors import ERROR, Fault


class Cartridge:
    def __init__(self, folder):
        self.home, self.path, self.compiled = folder / "store", folder / "cartridge", []

    def compiler(self, text, path):
        self.compiled.append(text)
        if text == "slow" and self.compiled.count(text) == 1:
            raise TimeoutError
        return (None, [Fault(path, 1, ERROR, "bad", "mend")]) if text == "bad" else (text, [])

    def load(self, text=None, **options):
        if text is not None:
            self.path.write_text(text, encoding="utf-8")
        return load_compiled(str(self.home), "test", str(self.path), self.compiler, **options)


@pytest.fixture
def cartridge(tmp_path):
    return Cartridge(tmp_path)


def test_content_is_compiled_once_however_often_it_is_saved(cartridge):
    assert [cartridge.load(text).data for text in ("a", None, "a", "b")] == ["a", "a", "a", "b"]
    assert cartridge.compiled == ["a", "b"]


def test_an_edit_that_keeps_size_and_time_is_seen(cartridge):
    cartridge.load("a")
    before = cartridge.path.stat()
    cartridge.path.write_text("b", encoding="utf-8")
    os.utime(cartridge.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cartridge.load().data == "b"


def test_a_bad_edit_keeps_the_last_good_data_until_it_is_mended(cartridge):
    cartridge.load("a")
    broken = cartridge.load("bad")
    assert (broken.data, broken.is_outdated, broken.faults[0].cause) == ("a", True, "bad")
    assert not cartridge.load("b").is_outdated


def test_a_deleted_file_is_gone(cartridge):
    cartridge.load("a")
    cartridge.path.unlink()
    assert cartridge.load() is None


def test_a_damaged_copy_is_made_again(cartridge):
    cartridge.load("a")
    next((cartridge.home / "compiled").iterdir()).write_bytes(b"\xff{")
    assert cartridge.load().data == "a"


def test_a_home_that_cannot_be_written_costs_only_time(cartridge):
    cartridge.home.write_text("in the way", encoding="utf-8")
    assert cartridge.load("a").data == "a"


def test_only_a_patient_caller_retries_what_took_too_long(cartridge):
    assert "holdover index" in cartridge.load("slow").faults[0].cure
    assert cartridge.load().data is None
    assert cartridge.load(is_patient=True).data == "slow"
