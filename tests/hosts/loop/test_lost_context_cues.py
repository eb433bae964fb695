import pytest

from holdover.hosts.loop.lost_context_cues import admits_amnesia, is_summary


@pytest.mark.parametrize(
    "reply",
    [
        "I don’t have access to our previous conversation.",
        "I'm sorry, but I do not have any memory of what we discussed.",
        "I can't see the earlier messages in this chat.",
        "It seems I've lost the context. Could you repeat the task?",
        "I no longer have the earlier context.",
        "I don't have the context from earlier in our conversation.",
        "My context was reset, so please tell me again.",
        "Could you remind me what we were working on?",
        "I have no record of a prior discussion about that.",
        "The previous messages are no longer visible to me.",
        "Ich habe keinen Zugriff auf frühere Nachrichten.",
        "No puedo ver los mensajes anteriores.",
        "Não me lembro do que conversamos.",
        "Je ne me souviens pas de notre conversation précédente.",
        "Non ho accesso alla cronologia della chat.",
        "Я не помню, что мы обсуждали.",
        "我看不到之前的聊天记录。",
        "過去の会話にはアクセスできません。",
        "지난 대화를 볼 수 없습니다.",
    ],
)
def test_a_model_that_lacks_context_is_heard(reply):
    assert admits_amnesia(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "I don't have access to your database.",
        "I can't see the image that you attached.",
        'The bot answers "I don\'t have access to our previous conversation" after a reset.',
        "```\nI have no memory of the earlier messages\n```",
        "The handler loses the context. I don't see a leak in the previous commit.",
        "As we discussed in the earlier messages, the retry budget is 7.",
        "Ich habe keinen Zugriff auf die Datenbank. Wie wir besprochen haben, warte ich.",
        "Der Bot sagt „Ich habe keinen Zugriff auf frühere Nachrichten“ und bricht ab.",
        "No tengo acceso al commit anterior.",
        "Le bot répond « je n'ai pas accès aux messages précédents ».",
        "Как мы обсуждали, тест не проходит.",
        "我无法访问数据库。之前的对话里你给过地址。",
        "以前の会話のとおり、修正しました。",
    ],
)
def test_other_talk_of_context_is_not_amnesia(reply):
    assert not admits_amnesia(reply)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Here is a summary of the conversation to date:\n\nWe fixed it.", True),
        ("[Conversation summary] We fixed it.", True),
        ("<summary>We fixed it.</summary>", True),
        ("The earlier messages were summarised below.", True),
        ("Can you give me a summary of the conversation?", False),
        ("Add a summary field to the report.", False),
    ],
)
def test_a_summary_is_told_from_a_request_for_one(text, expected):
    assert is_summary(text) == expected
