import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from holdover.skills.check import check_file
from holdover.skills.rules_compile import compile_rules
from holdover.skills.rules_schema import json_schema

ROOT = Path(__file__).parents[2]
CLEAN = {
    "priority": "high",
    "promptTriggers": {"keywords": ["tide"], "negativePatterns": ["laundry"]},
    "fileTriggers": {"pathPatterns": ["*.tide"]},
}


def compiled(data):
    return compile_rules(json.dumps(data, indent=1), "skill-rules.json")


def test_the_published_schema_is_the_generated_one_and_judges_the_example():
    published = json.loads((ROOT / "docs" / "skill-rules.schema.json").read_text("utf-8"))
    assert published == json_schema()
    Draft202012Validator.check_schema(published)
    example = json.loads((ROOT / "examples" / "skill-rules.json").read_text("utf-8"))
    assert Draft202012Validator(published).is_valid(example)
    assert not Draft202012Validator(published).is_valid({"skills": {"a": {"enforcement": "x"}}})


@pytest.mark.parametrize(
    "data",
    [
        {"rules": [{"name": "a", **CLEAN}]},
        {"Skills": {"_comment": "hello", "a": {**CLEAN, "priority": " HIGH", "type": "academic"}}},
        {"skills": {"a": {**CLEAN, "priority": 80, "blockMessage": None}}},
        {
            "skills": {
                "a": {
                    "Priority": "high",
                    "triggers": {"keywords": "tide"},
                    "excludePatterns": ["laundry"],
                    "file_patterns": ["*.tide", ""],
                }
            }
        },
    ],
)
def test_other_spellings_give_the_same_rules(data):
    rules, faults = compiled(data)
    assert rules == compiled({"skills": {"a": CLEAN}})[0]
    assert not any(fault.is_error for fault in faults)


def test_an_unknown_enforcement_never_blocks_and_a_misspelled_key_is_pointed_out():
    rules, faults = compiled({"skills": {"a": {"enforcement": "blok", "promptTrigers": {}}}})
    assert rules["a"]["enforcement"] == "suggest"
    assert [fault.line for fault in faults] == [4, 5]
    assert "promptTriggers" in faults[1].cure


def test_a_bad_pattern_or_rule_is_reported_by_line_and_hides_no_other():
    triggers = {"intentPatterns": ["(open", "add.*tide"]}
    rules, faults = compiled({"skills": {"a": {"promptTriggers": triggers}, "b": 7, "c": CLEAN}})
    assert [pattern["written"] for pattern in rules["a"]["intents"]] == ["add.*tide"]
    assert set(rules) == {"a", "c"}
    assert [(fault.line, fault.is_error) for fault in faults] == [(6, True), (11, True)]


def test_a_rule_whose_content_patterns_are_all_bad_matches_no_file():
    files = {"pathPatterns": ["**"], "contentPatterns": ["("]}
    assert "paths" not in compiled({"skills": {"a": {"fileTriggers": files}}})[0]["a"]


def test_broken_json_is_refused_with_its_line():
    kind, [fault] = check_file("skill-rules.json", '{\n"skills": {}\n}\n}')
    assert (kind, fault.line, fault.is_error) == ("skill rules", 4, True)
