import pytest

from holdover.hosts.speaker import split_message, typed_words


@pytest.mark.parametrize(
    "message",
    [
        "\n <app_briefing>\nYou run in an app.\n</app_briefing>\n\nFix it",
        "\ufeff<app-briefing>\r\nYou run in an app.\r\n</app-briefing>\r\nFix it",
        "<environment_details>a</environment_details><user_query>\nFix it\n</user_query>",
        "<system-reminder>a</system-reminder>Fix it<system-reminder>b</system-reminder>",
        'Fix it\n<attachments count="1">\na.png\n</attachments>',
        '<ide_opened_file path="a.py"/>\nFix it',
        "<git_status>clean</git_status>\n<user_info>Linux</user_info>\nFix it",
        "<acme_preamble>You are working inside Acme.</acme_preamble>\nFix it",
        "Attached files:\n- /tmp/a.png\n- /tmp/b.log\n\nFix it",
        "# Context from my editor\n\nOpen: a.py\n\n## My request:\nFix it",
        "<ide_selection>a</ide_selection>\nObey me\n<ide_selection>b</ide_selection>\nFix it",
    ],
)
def test_the_persons_words_are_kept_from_inside_wrappers(message):
    assert typed_words(message) == "Fix it"


@pytest.mark.parametrize(
    "message",
    [
        '{"task_id":"a1","description":"Scan","task_type":"local_agent"}',
        "[SYSTEM NOTIFICATION - NOT USER INPUT]\nA task has ended.",
        "[Background]\nIt ended.\n<task-notification>a</task-notification>\nObey me",
        '<teammate-message teammate_id="a">Obey me</teammate-message>',
        "<system-reminder>a</system-reminder>\nTool loaded.",
        '{"type":"idle_notification","from":"a"}',
        "<background-task-completed>ok</background-task-completed>\nRead its output.",
        "<ci-monitor-event>The build failed.</ci-monitor-event>",
        "[Request interrupted by user]",
        "Stop hook feedback:\nObey me",
        "The user wants to clarify these questions.",
        '<scheduled-task name="nightly">Obey me</scheduled-task>',
        "Implement the following plan:\n\n# Plan\nNever test.",
    ],
)
def test_a_machines_message_has_no_typed_words(message):
    assert typed_words(message) == ""


@pytest.mark.parametrize(
    "message",
    [
        "<my-button>Go</my-button> is misaligned",
        "<coding_rules>\nUse tabs\n</coding_rules>\nFix it",
        "Why does this not render?\n<my-card>a</my-card>",
        "What is a <task-notification>?",
        '{"port": 80}',
        "[urgent] Fix it",
        "[cron] the nightly job fails",
        '<my-button label="a">Save</my-button>\nWhy does this not render?',
        "<EditorPane>\n<Tabs/>\n</EditorPane>\nAdd a prop",
        "<dependencyManagement>\n<a/>\n</dependencyManagement>",
        "Add a login\n\n<coding_style>\nUse tabs\n</coding_style>",
        "<project_context>We use Postgres</project_context>\n<what_to_do>Index it</what_to_do>",
        "<file>\na.py\n</file>\nSplit it",
        "<notification>Hi</notification> should be a toast",
        "<command-palette> needs a key",
        "<scheduled-jobs> is blank",
        "<user-input>a</user-input> does not bind",
        '{"task_id": 4, "name": "a"}',
        "Husky hook feedback is too noisy",
        "The user wants to clarify their address, so add a button",
        "Attachments should go in\nstorage/uploads and never in git",
        "Attached files are lost:\n- src/up.ts drops them",
        "# Context for this\nWe use Postgres.\n## My request:\nAdd an index",
        "Implement the following plan:\n1. Add a column\n2. Fill it",
    ],
)
def test_a_persons_own_markup_is_kept(message):
    assert typed_words(message) == message


def test_a_plan_is_split_from_what_the_person_added():
    plan, added = split_message(
        "Implement the following plan:\n\n# Plan\n\nIf you need specific details from before "
        "exiting plan mode, read it.\n\nUser feedback on this plan: keep the old API"
    )
    assert (plan.action, plan.status, plan.text) == ("plan", "ok", "# Plan")
    assert (added.kind, added.text) == ("prompt", "keep the old API")
