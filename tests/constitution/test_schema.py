import json
from pathlib import Path

from jsonschema import Draft202012Validator

from holdover.constitution.compile import read_constitution
from holdover.constitution.schema import json_schema
from holdover.formats.yaml import parse_yaml

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "examples" / "constitution.yaml").read_text(encoding="utf-8")


def test_the_published_schema_is_the_generated_one():
    assert json.loads((ROOT / "docs" / "constitution.schema.json").read_bytes()) == json_schema()


def test_the_schema_takes_the_example_and_refuses_a_misspelt_check():
    Draft202012Validator.check_schema(json_schema())
    validator = Draft202012Validator(json_schema())
    assert validator.is_valid(parse_yaml(EXAMPLE, "example").data)
    assert not validator.is_valid(parse_yaml(EXAMPLE.replace("forbid_", "deny_"), "example").data)


def test_the_example_has_no_faults():
    assert read_constitution(EXAMPLE, "example")[1] == []
