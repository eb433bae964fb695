"""Phrases by which a model says that it has lost earlier context, or a message is a summary.

Outside English, one sentence must both say "I cannot" and name the conversation's past.
"""

import re

INABILITY_AND_PAST = {
    "German": (
        r"\b(?:ich (?:habe|kann|sehe|erinnere|weiß)|(?:habe|kann|sehe|erinnere|weiß) ich)\b"
        r".{0,70}\b(?:kein\w*|nicht|verloren)\b|\b(?:mir fehl|fehl\w+ mir)",
        r"\b(?:vorherig|früher|bisherig|vorig|vergangen|vorangegangen)\w* "
        r"(?:gespräch|unterhaltung|konversation|nachrichten|chat|kontext|sitzung|verlauf)"
        r"|(?:gesprächs|chat|konversations)-?verlauf|\bwir .{0,20}(?:besprochen|gesprochen)",
    ),
    "Spanish": (
        r"\bno (?:tengo|puedo (?:ver|recordar|acceder)|recuerdo|veo|conservo|dispongo)\b"
        r"|\bhe perdido\b|\bperdí\b",
        r"(?:conversaci\w+|mensajes|contexto|sesi\w+|charlas?) (?:anterior|previ|pasad)"
        r"|historial de (?:\w+ )?(?:conversaci|chat)|lo que (?:hablamos|discutimos|hemos hablado)",
    ),
    "Portuguese": (
        r"\bnão (?:tenho|(?:consigo|posso) (?:ver|lembrar|acessar|aceder)|(?:me )?lembro|vejo)\b"
        r"|\bperdi\b",
        r"(?:conversas?|mensagens|contexto|sess\w+) (?:anterior|prévi|passad)"
        r"|histórico d\w+ (?:\w+ )?(?:conversa|chat)|que (?:conversamos|discutimos|falamos)",
    ),
    "French": (
        r"\bje n(?:'ai|e (?:me souviens|me rappelle|vois|peux|dispose)) (?:pas|plus|aucun)"
        r"|\bj'ai perdu\b",
        r"(?:conversations?|échanges?|messages|discussions?|contexte|sessions?) "
        r"(?:précédent|antérieur|passé)|historique d\w+ (?:\w+ )?(?:conversation|discussion|échang)"
        r"|nous avons (?:discuté|parlé|dit)",
    ),
    "Italian": (
        r"\bnon (?:ho|ricordo|vedo|(?:posso|riesco a) (?:vedere|ricordare|accedere))\b"
        r"|\bho perso\b",
        r"(?:conversazion\w|messaggi|contesto|session\w) (?:precedent|passat)"
        r"|precedent\w conversazion|cronologia della (?:\w+ )?(?:chat|conversazione)"
        r"|abbiamo (?:discusso|parlato)",
    ),
    "Russian": (
        r"у меня (?:\w+ )?нет|\bне (?:помню|вижу|имею|могу (?:вспомнить|видеть))|\bя потерял",
        r"(?:предыдущ|прошл|прежн)\w+ "
        r"(?:разговор|бесед|диалог|сообщения|сообщений|переписк|контекст)"
        r"|истори\w+ (?:\w+ )?(?:чата|переписки|разговора|диалога)"
        r"|мы (?:\w+ )?(?:обсуждали|говорили)",
    ),
    "Chinese": (
        r"我.{0,6}(?:无法(?:访问|看到|查看|记住|获取|回忆)|無法(?:存取|看到|查看)|看不到|不记得|不記得"
        r"|丢失|没有.{0,16}(?:记忆|记录|上下文))",
        r"(?:之前|先前|以前|此前|早些时候).{0,4}(?:对话|對話|聊天|消息|讨论|討論|上下文|会话)"
        r"|(?:对话|聊天)(?:历史|记录)",
    ),
    "Japanese": (
        r"(?:アクセス|参照|確認)(?:することが|することは)?できません|覚えて(?:い|おり)ません"
        r"|記憶(?:が|は)(?:あり|ござい)ません|(?:保持|記憶)して(?:い|おり)ません|思い出せません",
        r"(?:前|前回|過去|これまで|先ほど)の(?:会話|やり取り|やりとり|チャット|文脈)|(?:会話|チャット)の?履歴",
    ),
    "Korean": (
        r"(?:접근|확인|기억)할 수(?:가)? 없|볼 수 없|기억(?:하지 못|나지 않|이 없)",
        r"(?:이전|지난|앞선|과거)의? ?(?:대화|채팅|맥락)|(?:대화|채팅) (?:기록|내역)",
    ),
}

_PAST = r"(?:earlier|previous|prior|past|preceding|older|last|original)"
_TALK = r"(?:conversations?|discussions?|chats?|messages?|sessions?|exchanges?|context|turns)"
_HISTORY = (
    rf"(?:{_PAST} (?:parts? of (?:our|the|this) )?(?:{_TALK}|instructions)"
    r"|(?:conversation|chat|message) history"
    r"|(?:beginning|start) of (?:our|this|the) (?:conversation|chat)"
    r"|what (?:we|you) (?:were|had|have|just|discussed|talked|said|asked|told|decided|agreed)"
    rf"|{_TALK} (?:from|of) (?:before|earlier))"
)
_CANNOT = r"(?:do not|don't|cannot|can't|no longer|am unable to|'m unable to|am not able to)"
_AMNESIA = re.compile(
    rf"\bI ?(?:{_CANNOT} (?:\w+ ){{0,2}}(?:have|see|recall|remember|access|retain)"
    r"|have no|lack|(?:'ve|have|seem to have|may have)? ?lost|(?:am|'m) missing)"
    rf" (?:[\w']+ ){{0,6}}?{_HISTORY}"
    rf"|\b(?:my|our) (?:{_PAST} )?(?:context|memory|conversation|chat)(?: history| window)?"
    r" (?:was|has been|got|(?:seems|appears) to have been)"
    r" (?:reset|cleared|truncated|compacted|lost)"
    rf"|\bI ?(?:{_CANNOT} have (?:any|the)|have no|(?:'ve|have) lost(?: the)?)"
    r" (?:context|memory|recollection)(?:[.,]| (?:of|from) (?:our|that|this|it)\b)"
    rf"|\b{_HISTORY} (?:is|are) (?:not|no longer) (?:available|visible|accessible) to me\b"
    r"|\bremind me what we were\b"
    r"|\bthis (?:is|seems to be|appears to be) the (?:start|beginning) of our conversation",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"^\W*(?:summary|recap|story so far)\s*(?:[:>\]\n]|\*\*)"
    rf"|\b(?:summary|recap) of (?:\w+ ){{0,3}}(?:{_TALK}|work|progress|history)"
    r"[^.?\n]{0,40}[:\]\n]"
    r"|\b(?:conversation|context|chat|session|history)[ _-]summary\W{0,2}[:>\]\n]"
    rf"|\b(?:{_TALK}|history)\b[^.?\n]{{0,40}} (?:was|were|been)"
    r" (?:compacted|summari[sz]ed|condensed)"
    r"|\bcontinued from a previous (?:conversation|session)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'(?s:```.*?```)|`[^`\n]*`|"[^"\n]*"|[“„«「][^“”»」\n]*[“”»」]|(?m:^>.*)')
_SENTENCE_END = re.compile(r"[.!?;:\n。！？；：]")


def admits_amnesia(reply: str) -> bool:
    """Whether a model says, in its own voice, that it lacks earlier context."""
    own_words = _QUOTED.sub("", reply[:1500]).replace("’", "'")
    return bool(_AMNESIA.search(own_words)) or any(
        re.search(past, sentence) and re.search(inability, sentence)
        for sentence in _SENTENCE_END.split(own_words.lower())
        for inability, past in INABILITY_AND_PAST.values()
    )


def is_summary(text: str) -> bool:
    """Whether a text presents itself as a summary of the conversation."""
    return bool(_SUMMARY.search(text[:300]))
