import json

import pytest

from holdover.lessons.study import Report, study


class Answering:
    """A model that gives these lessons, and keeps the prompts."""

    def __init__(self, *lessons):
        self.answer, self.prompts = json.dumps({"lessons": lessons}), []

    def ask(self, prompt):
        self.prompts.append(prompt)
        return self.answer


@pytest.fixture
def learn(workspace):
    """Studies what is waiting. A lesson is its statement, its quotes, and then any other fields."""

    def run(*lessons):
        model, report = Answering(*map(as_json, lessons)), Report()
        study(workspace, model, report)
        report.prompt = "".join(model.prompts)
        return report

    return run


def as_json(lesson):
    if not isinstance(lesson, tuple):
        return lesson
    statement, *rest = lesson
    fields = rest.pop() if isinstance(rest[-1], dict) else {}
    return {"statement": statement, "evidence": [{"quote": quote} for quote in rest], **fields}
