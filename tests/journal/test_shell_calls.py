import pytest

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.test_results import diagnostic_line
from holdover.journal.tool_calls import complete_call, prepare_call


def completed(script, output="", status=kinds.OK):
    call = Event(kinds.CALL)
    call.action, call.text = kinds.SHELL, script
    prepare_call(call)
    complete_call(call, Event(kinds.RESULT, output, status=status))
    return call


@pytest.mark.parametrize(
    "script", ["for f in $(ls); do pytest $f; done", "if [ -d tests ]; then pytest; fi"]
)
def test_the_status_of_a_loop_or_branch_does_not_pass_its_check(script):
    assert completed(script).data["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("script", "entry"),
    [
        ("git -C a commit -m \"$(cat <<'E'\nFix it\n\nWhy\nE\n)\"", ["git commit", "", "Fix it"]),
        ("git push origin main 2>&1", ["git push", "", "origin main"]),
        ('gh pr comment 7 --body "$(cat <<E\nText\nE\n)"', ["gh pr comment", "7 --body", ""]),
    ],
)
def test_a_side_effect_is_described_without_shell_syntax(script, entry):
    assert completed(script).data["deeds"] == [entry]


@pytest.mark.parametrize(
    ("script", "name", "target"),
    [
        ("make deploy STAGE=1", "make deploy", "STAGE=1"),
        ("make -C web deploy", "make deploy", "-C web"),
        ("npm run deploy", "npm deploy", ""),
        ("kubectl apply -f web.yaml", "kubectl apply", "-f web.yaml"),
        ("docker push shop:2", "docker push", "shop:2"),
        ("git -C web tag v2", "git tag", "v2"),
        ("gh -R shop/web pr merge 7", "gh pr merge", "7"),
    ],
)
def test_a_side_effect_names_its_verb_once(script, name, target):
    assert completed(script).data["deeds"] == [[name, target, ""]]


@pytest.mark.parametrize(
    "script", ["tee .env <<< K=hush", "a $(echo hush) > .env", "sh -c 'echo hush > .env'"]
)
def test_text_written_to_a_secret_file_is_not_kept(script):
    text = completed(script).text
    assert ".env" in text
    assert "hush" not in text


def test_quiet_commits_are_listed_beside_those_that_printed_their_hash():
    script = "git commit -qm One; git commit -m Two; git commit -qm Three; git log --oneline -1"
    deeds = completed(script, "[main abc1234] Two\ndef5678 Three").data["deeds"]
    assert sorted(deed[1:] for deed in deeds) == [
        ["", "One"],
        ["abc1234", "Two"],
        ["def5678", "Three"],
    ]


@pytest.mark.parametrize(
    ("script", "output", "ids"),
    [
        ("tracker create 'Slow export'", "Created issue: shop-4f2", ["shop-4f2"]),
        ("tracker new a && tracker new b", "OPS-1\nOPS-2", ["OPS-1", "OPS-2"]),
        ("sbatch train.job", "Submitted batch job 8841", ["8841"]),
        ("python tools/create_ticket.py | jq .", '{"id": "t9", "ok": true}', ["t9"]),
        ("tracker show OPS-1", "Created by ann in OPS-1", []),
        ("cat build.log", "Created issue OPS-1", []),
        ("scaffold new page", "Created 12 files in src/page-2.tsx", []),
    ],
)
def test_an_unknown_program_acts_if_it_prints_the_id_of_what_it_made(script, output, ids):
    assert [deed[1] for deed in completed(script, output).data.get("deeds", ())] == ids


@pytest.mark.parametrize(
    ("options", "writes"),
    [
        ("-G -d q=1 https://a.test/items", False),
        ("-X GET -d '{}' https://a.test/items", False),
        ("-X POST -d '{}' https://a.test/logs/_search", False),
        ("-d '{query: viewer}' https://a.test/graphql", False),
        ("-d 'mutation {}' https://a.test/graphql", True),
        ("--data-raw a=1 https://a.test/items", True),
        ("-X DELETE https://a.test/items/1", True),
    ],
)
def test_only_a_curl_that_writes_is_an_action(options, writes):
    assert (completed(f"curl {options}").action == kinds.OUTWARD) == writes


def test_an_action_whose_error_went_through_a_pipe_was_not_done():
    assert completed("npm publish 2>&1 | tail", "npm error code E403").data["deeds"] == []


@pytest.mark.parametrize(
    "line",
    [
        "FAILED tests/test_a.py::test_rate - assert 1 == 2",
        "(fail) rates > rounds up [1ms]",
        "test rates::rounds ... FAILED",
        "● rates › rounds up",
        "[lint] src/a.go:3:1: unused import",
    ],
)
def test_the_failing_test_is_quoted_from_anywhere_in_a_long_run(line):
    noise = "working on it\n" * 400
    output = f'FAIL\tshop/rates 0.1s\n{noise}{line}\n{noise}error: script "test" exited with code 1'
    assert diagnostic_line(completed("make test", output, kinds.FAILED)) == line
