import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdover.constitution.compile import read_constitution
from holdover.constitution.init import starter
from holdover.promotion.yaml_edit import LAWS, PATTERNS, Amendment
from holdover.store.errors import HoldoverError

PLAIN = """\
# top
version: '2.1'
laws:
  - id: a  # why
    rule: |
      Be kind.
    strength: soft
"""
FILES = [
    PLAIN,
    starter("shop"),
    "\ufeff" + PLAIN.replace("\n", "\r\n"),
    PLAIN.rstrip(),
    PLAIN.replace("laws", "Laws") + "# café\n",
    "---\nupdated_at: 2026-01-01\nlaws:\n- {id: a, rule: Be kind., strength: soft}\nname: x\n...\n",
    "laws: []  # none yet\nversion: 1.9\n",
    "laws: [{id: a, rule: Be kind., strength: soft}]\n",
]
LAW = {"id": "new", "rule": "Be brief.", "strength": "soft", "provenance": ["0123e45"]}
PATTERN = {"id": "new", "pattern": "Be brief."}


def added(text, key=LAWS, entry=LAW):
    amendment = Amendment(text, "c.yaml")
    amendment.add(key, entry)
    amendment.bump()
    return amendment.text


def read(text):
    constitution, faults = read_constitution(text.lstrip("\ufeff"), "c.yaml")
    assert not [fault for fault in faults if fault.is_error]
    return constitution


@pytest.mark.parametrize("text", FILES)
@pytest.mark.parametrize(("key", "entry"), [(LAWS, LAW), (PATTERNS, PATTERN)])
def test_an_entry_is_added_and_removed_to_the_byte(text, key, entry):
    after = added(text, key, entry)
    assert "new" in [found.id for found in getattr(read(after), key)]
    assert read(after).version != read(text).version
    assert after.count("#") == text.count("#")
    assert after.count("\r") in (0, after.count("\n"))
    amendment = Amendment(after, "c.yaml")
    assert amendment.remove(key, "new")
    assert amendment.return_to(Amendment(text, "c.yaml").fingerprint())
    assert amendment.text == text


def test_an_entry_is_removed_after_edits_to_it_and_around_it():
    later = "  # mine\n  - id: b\n    rule: Test.\n    strength: soft\n"
    edited = added(PLAIN).replace('"Be brief."', ">\n      Be very\n\n      brief.") + later
    amendment = Amendment(edited, "c.yaml")
    assert amendment.remove(LAWS, "new")
    assert not amendment.return_to(Amendment(PLAIN, "c.yaml").fingerprint())
    assert amendment.text == PLAIN.replace("2.1", "2.2") + later


def test_a_layout_that_cannot_be_kept_is_refused():
    with pytest.raises(HoldoverError, match="left alone"):
        added('{"laws": [], "name": "x"}')


@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_any_words_stay_words(rule):
    assert read(added(PLAIN, entry=LAW | {"rule": rule})).laws[-1].rule == rule
