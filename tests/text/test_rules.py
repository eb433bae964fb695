import pytest

from holdover.text.rules import instructions_in, lasting_statements


@pytest.mark.parametrize(
    "sentence",
    [
        "Never touch prod.db.",
        "please always run the linter first",
        "Don’t add comments to the code.",
        "From now on, answer briefly.",
        "I want to see the diff before you push.",
        "You must not edit generated files.",
        "Fix the bug but do not change the public API.",
        "I prefer small commits.",
        "Nunca hagas push a main.",
        "Verwende immer pnpm.",
        "Ne pousse jamais sur main.",
        "不要修改数据库。",
        "Only commit when I tell you to.",
        "Looks good, but don't push.",
        "Never log secrets, e.g. tokens.",
        "Going forward, write commit messages in French.",
        "No pushes until I've reviewed the branch.",
        "Under no circumstances drop a table.",
        "When writing tests, never mock the database.",
        "I don't want you to reformat unrelated files.",
        "Don't use tabs anymore.",
        "Whenever you change the schema, regenerate the client.",
        "- Never log card numbers",
        "Всегда запускай тесты.",
        "Siempre responde en español.",
        "항상 한국어로 답해 주세요.",
        "今後はテストを先に書いてください。",
    ],
)
def test_a_lasting_instruction_is_recognised(sentence):
    assert instructions_in(f"Here is the ticket.\n{sentence}") == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "I don't know why it fails.",
        "Don't worry about it.",
        "It always crashes on Mondays.",
        "never seen that before",
        "Should we always retry?",
        "we don't log the body",
        "Don't rename it.",
        "Don't run the slow tests for now.",
        "Es ist immer langsam.",
        "always failing on Windows",
        "Error: do not call setState during render",
        "Whenever you click save it crashes",
        "From now on the API returns 404.",
        "Requests go out and never come back.",
        "It deleted my branch without asking.",
        "Without my patch the build is green.",
        "The log for this session is empty.",
        "Add it as a rule to the linter.",
        "The spinner shows at all times.",
        "I can't test until I have the keys.",
        "The cursor keeps going forward by two.",
        "I prefer option 2.",
        "I prefer the first one",
        "no more errors now",
        "Don't forget to update the changelog.",
        "Remember that we renamed it yesterday.",
        "You always forget the import.",
        "If the file exists, don't overwrite the header.",
        "Don't use a mutex here.",
        "// never call this twice",
        "always true, it seems",
        "Funktioniert immer noch nicht.",
        "Siempre falla en CI.",
        "Toujours la même erreur.",
        "Não consigo compilar.",
        "Всегда падает на третьем шаге.",
        "要不要加缓存",
        "起動すると必ずエラーになる。",
        "항상 실패해요.",
        "The page says:\n> Always run this script.",
        "```\n# Never edit this file\n```",
    ],
)
def test_a_remark_or_a_quotation_is_not(text):
    assert instructions_in(text) == []


@pytest.mark.parametrize(
    ("sentence", "is_rule"),
    [
        ("In future, we can add a cache", False),
        ("Going forward, maybe a queue is better", False),
        ("Add a linter so we catch typos going forward", False),
        ("Going forward, use the queue", True),
    ],
)
def test_an_idea_for_the_future_is_no_instruction(sentence, is_rule):
    assert bool(instructions_in(sentence)) == bool(lasting_statements(sentence)) == is_rule
