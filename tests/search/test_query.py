from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdover.search.click_feedback import note_opened, note_question
from holdover.search.filters import Filters
from holdover.search.index import set_utility
from tests.hits import search


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("用户身份", "登录时验证用户身份和权限"),
        ("身份", "登录时验证用户身份和权限"),
        ("猫", "黑猫在睡觉"),
        ("認証", "ユーザー認証を直した"),
        ("src/api/v2", "Moved the handlers to src/api/v2/users.py"),
        ("api", "Moved the handlers to src/api/v2/users.py"),
        ("parseFlag", "parseFlag rejects yes"),
        ("parse_flag", "parseFlag rejects yes"),
        ("flag parsing", "parseFlag rejects yes"),
        ("github", "Hosted on GitHub"),
        ('"', 'A stray " breaks it'),
        ("a AND", "Written as a AND b"),
        ("-x", "Run it with -x"),
        ("NEAR(", "The NEAR( operator"),
        ("auth", "Authentication is delegated"),
        ("migraiton", "The migration is slow"),
        ("databse", "The database is slow"),
    ],
)
def test_a_text_is_found_where_it_is_stored(store, found, question, text):
    store(wanted=text, other="Lunch is at noon")
    assert found(question) == ["wanted"]


@given(st.text(st.characters()) | st.text('"*^:()-+{} ANDORNEAR\0'))
def test_no_text_is_a_syntax_error(store, found, question):
    store(a="giraffe")
    assert found(question) in ([], ["a"])


def test_the_exact_path_comes_before_its_scattered_parts(store, found):
    store(exact="See src/api/v2 for the handlers that we moved", scattered="v2 api src")
    assert found("src/api/v2") == ["exact", "scattered"]


def test_a_stored_word_is_not_corrected_to_another(store, found):
    store(wanted="The quota is ten", other="A quote from the vendor")
    assert found("quota")[0] == "wanted"


def test_a_title_counts_for_more_than_the_text(store, found):
    store(titled="Notes on lunch", about={"title": "Giraffes"})
    store(plain="Notes on giraffes", about={"title": "Lunch"})
    assert found("giraffe?") == ["titled", "plain"]


def test_a_reply_is_found_by_the_question_before_it(store, found):
    store(asked="Which port does staging use?", reply="8443.", about={"group": "chat"})
    store(stranger="9000.")
    assert found("staging port") == ["asked", "reply"]


def test_naming_a_speaker_favours_their_words(store, found):
    store(ines="I prefer tabs", about={"speaker": "Ines"})
    store(omar="I prefer spaces", about={"speaker": "Omar"})
    assert found("What does Ines prefer?")[0] == "ines"
    assert found("What does Omar prefer?")[0] == "omar"


@pytest.mark.parametrize("when", ["in March", "on 3 March 2024", "on March 3rd, 2024", "2024-03"])
def test_naming_a_date_favours_that_time(store, found, when):
    store(march="Deployed it", about={"at": datetime(2024, 3, 3, 12).timestamp()})
    store(june="Deployed it", about={"at": datetime(2024, 6, 3, 12).timestamp()})
    assert found(f"What was deployed {when}?") == ["march", "june"]


def test_one_text_scores_the_same_in_a_large_and_a_small_database(workspace, store):
    store(**{f"n{n}": f"note {n} about retries" for n in range(200)}, here="The retry budget is 7")
    store(workspace.user_db, everywhere="The retry budget is 7")
    first, second = search(workspace, "retry budget", limit=2)
    assert {first.scope, second.scope} == {"project", "user"}
    assert first.score == second.score


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(types=("commit",)), {"commit"}),
        (Filters(types=("error_fix", "COMMIT")), {"fix", "commit"}),
        (Filters(scope="user"), {"mine"}),
        (Filters(file="src/pay"), {"commit"}),
        (Filters(file="round.py"), {"commit"}),
        (Filters(file="ound.py"), set()),
        (Filters(outcome="failed"), {"mine"}),
        (Filters(since=20, until=30), {"fix"}),
    ],
)
@pytest.mark.parametrize("question", ["rounding", ""])
def test_filters_narrow_the_hits(workspace, store, found, question, filters, expected):
    store(kind="commit", commit="rounding", about={"files": ["src/pay/round.py"], "at": 10})
    store(kind="memory", fix="rounding", about={"type": "ERROR_FIX", "at": 20})
    store(workspace.user_db, mine="rounding", about={"outcome": "FAILED", "at": 30})
    assert set(found(question, filters)) == expected


def test_utility_orders_matches_and_never_makes_one(workspace, store, found):
    store(useful="giraffe", plain="giraffe", unrelated="walrus")
    set_utility(workspace.db, "useful", 1)
    set_utility(workspace.db, "unrelated", 1)
    assert found("giraffe") == ["useful", "plain"]


def test_a_hit_that_was_opened_rises_for_the_next_such_question(workspace, store, found):
    store(opened="The deploy needs a signed tag and a green build", other="Deploy notes")
    before = found("deploy checklist")
    note_question(workspace, "deploy checklist", before)
    note_opened(workspace, "opened")
    assert before == ["other", "opened"]
    assert found("deploy checklist") == ["opened", "other"]
    assert found("checklist") == ["opened"]


def test_an_excerpt_is_the_part_that_matched(workspace, store):
    store(long="Some filler goes here. " * 80 + "The giraffe is tall. " + "More filler. " * 80)
    (hit,) = search(workspace, "giraffe")
    assert "The giraffe is tall." in hit.excerpt
    assert len(hit.excerpt) < 350 < len(hit.text)
