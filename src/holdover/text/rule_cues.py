"""Cue phrases for rules, retractions and decisions.

A cue with spaces around it is matched against `spaced_words`, and so only as whole words.
"""

from holdover.text.sentences import LONGEST_SCAN, has_cue, lower, spaced_words
from holdover.text.word_lists import word_set

_FROM_NOW = (
    *("from now on", "from here on", "de ahora en adelante", "a partir de ahora", "ab jetzt"),
    *("a partir de agora", "à partir de maintenant", "dorénavant", "ab sofort", "von nun an"),
    *("d'ora in poi", "vanaf nu", "отныне", "впредь"),
)
_FROM_NOW_UNSPACED = ("以后都", "今後は", "これからは", "앞으로는")
POINTERS = word_set("it this that them these those")
# These tie a remark to the work in hand.
PASSING = (
    *(" this session ", " this task ", " this pr ", " this branch ", " for now ", " today "),
    *(" this time ", " right now ", " until i ", " we just ", " you just ", " i just "),
)

# Instructions for a task or a session.

ONWARDS = (
    *(f" {cue} " for cue in _FROM_NOW),
    *(" , going forward ", " going forward , ", " , as a rule , ", " , in future , "),
    *(" , in the future , please ", " , for this session ", " rest of this session "),
    *(" rest of the session ", " rest of this conversation ", " , désormais "),
    *(*_FROM_NOW_UNSPACED, "从现在", "请记住", "永远不要", "千万不要"),
)
# Words that may come before the verb of a command.
LEAD_INS = word_set(
    """please pls and but also so ok okay just oh - then yes you we should must let's to make sure
    bitte por favor"""
)
LASTING_OPENERS = (
    *("always ", "never ", "must not ", "mustn't ", "only ever ", "don't ever ", "do not ever "),
    *("stop using ", "stop adding ", "prefer ", "i prefer ", "i always want ", "i never want "),
    *("whenever you ", "every time you ", "each time you ", "any time you ", "ask me before "),
    *("ask before ", "ask me first ", "check with me ", "under no circumstances "),
    *("are not allowed to ", "you're not allowed to "),
)
TASK_OPENERS = (
    *("don't ", "dont ", "do not ", "i don't want you to ", "wait for my ", "hold off on "),
)
# These make a rule of a prohibition or a permission, and nothing of "it crashed without asking".
UNTIL_ASKED = (
    *(" without asking ", " without checking with ", " without my ok", " without my approval "),
    *(" without my permission ", " without my go", " until i say ", " unless i say "),
    *(" unless i ask ", " unless i tell ", " until i approve ", " until i tell ", " until i ok"),
    *(" until i've reviewed ", " until i've seen ", " until i have reviewed ", " until i review "),
    " until i confirm ",
)
WHEN_ASKED = (" when i tell ", " when i say ", " when i ask ", " if i ask ", " after i approve ")
OBLIGING = (" must ", " should ", " has to ", " rule ")
MESSAGES = (" , error , ", " , warning , ", " , fatal , ")
SUBJECTS = word_set("the it it's i they this that my our there")
NOT_SUBJECTS = word_set("yes pls always looks sounds thanks proceed lets let's")
RULING = (" don't ", " do not ", " never ", " no ", " nothing ", " wait ", " hold ", " you can ")
# Elsewhere "always" opens as many complaints as rules, so it takes a command beside it.
ADVERBS = word_set(
    """nunca siempre sempre jamás jamais toujours immer nie niemals mai nooit altijd всегда никогда
    nigdy zawsze"""
)
COMMANDS = word_set(
    """use usa uses usar usare haz hagas faça fai fare escribe escribas escreva scrivi responde
    responda rispondi ejecuta ejecutes rode execute esegui toques borres modifiques altere pregunta
    pergunte utilise n'utilise utilisez n'utilisez fais faites écris réponds lance pousse modifie
    touche demande verwende benutze nutze mach mache schreib schreibe antworte führe frag frage
    ändere lösche pushe committe gebruik schrijf antwoord используй делай пиши отвечай запускай
    трогай спрашивай удаляй używaj rób pisz odpowiadaj uruchamiaj"""
)
UNSPACED_ADVERBS = ("必ず", "絶対に", "常に", "항상", "절대")
UNSPACED_REQUESTS = ("ください", "下さい", "こと", "ないで", "세요", "줘", "지 마", "지마")
# After "don't", "never" or "always", these make a remark and not a rule.
NOT_COMMANDS = word_set(
    """worry know think bother care mind see understand get have need want like remember recall
    believe feel really even seem been seen had heard saw got was did thought said the a you we i
    actually currently forget quite love agree apologize true false null empty good nice happy fail
    ran on will hesitate mean in at with when and or ,"""
)
BARE_ENDINGS = ("ss", "eed", "embed", "bring", "string", "focus")
CHOICES = {*POINTERS, "option", "the", "your", "plan", "approach", "version"}
CONDITIONS = (" if ", " when ", " otherwise ", " else ")
GATES = (" before any ", " before every ", " before each ", " before you ", " before ")
GATED = ("push", "commit", "merg", "deploy", "delet", "publish", "releas", "install")
REVIEWS = (" show me ", " ask me ", " let me ", " tell me ", " i want to ", " i'd like to ")
ONE_OFF = (
    *(" for now ", " this time ", " right now ", " do that ", " do it ", " do this ", " here , "),
    *(" for this one ", " in this case ", " just once ", " this once "),
)
CODE_STARTS, CODE_ENDS = ("//", "/*", "# ", "+", "|", "$ ", '"', "“"), ("{", ";", "*/", "|")

# Statements that outlast the session.

# What follows one of these is to be kept.
REQUESTS = (
    *("remember that", "remember this:", "remember:", "remember,", "remember to always"),
    *("remember to never", "remember we", "remember i", "remember for", "please remember"),
    *("for future reference", "note for the future", "for future sessions", "in future sessions"),
    *("recuerda que", "lembre-se de que", "souviens-toi que", "retiens que", "merk dir"),
    *("merke dir", "ricorda che", "запомни", "请记住", "记住"),
)
# A sentence with one of these holds from then on.
HENCEFORTH = (
    *(*_FROM_NOW, "going forward", "henceforth", "as a rule", "in the future,", "in future,"),
    *("désormais", "从现在开始", "从现在起", "今后", *_FROM_NOW_UNSPACED, "覚えておいて", "기억해"),
    *("以后不要", "以后请", "以后别"),
)
# A command that begins with one of these is a rule.
RULES = ("always ", "never ", "i prefer ", "i always want ", "i never want ", "i'd prefer you ")
NOT_LASTING = (
    *(*PASSING, " this conversation ", " this chat ", " you still ", " you haven't "),
    *(" you said ", " never mind ", " my mind "),
)
POINTING = {*POINTERS, "they", "that's", "it's", "they're"}
LEAD_IN = (
    r"(?i)^(?:[-*•] |(?:please|pls|and|also|oh|ok|okay|so|btw|just|hey|no(?=,)|yes|thanks|great|"
    r"one more thing|by the way|important|note)\b[ ,:.!—-]*)*"
)
REQUEST = (
    r"(?i)^(?:(?:can|could|would) you (?:please )?)?(?:remember(?: (?:that|this))?"
    r"(?: for (?:the future|future \w+|next time|later))?(?: that| to(?= always| never))?\b"
    r"|for future reference|note for the future|recuerda que|lembre-se de que|souviens-toi que"
    r"|retiens que|merke? dir|ricorda che|запомни"
    r"|请?记住(?!了|.{0,4}(?:功能|按钮|选项|复选框)))[ ,:：，—-]*"  # not a "remember me" feature
)
WAITING = (" until ", " yet ")  # a bare rule with one of these ends with the task
MUSING = (" might ", " maybe ", " perhaps ", " could ", " may want ", " may need ")
# A hope for later, or what a task is for.
ASPIRING = r"\bfuture,? we can\b|\bso (?:that )?(?:we|i) [^,.]* going forward"
ASKING = ("?", "？", "吗", "呢", "什么", "ですか", "ますか")
DESCRIBING = word_set("the a an he she my what if")
# Here the words that elsewhere mean "from now on" have their plain sense.
LITERALLY = (
    r"(?:'m|'re|\b(?:am|is|are|was|were|be|before|keep)) going forward|going forward (?:with|to)\b"
    r"|\w as a rule(?!,)|as a rule of|今后的"
)
PLACES = (
    *(" this repo", " this project ", " this codebase ", " this machine ", " this team "),
    *(" this service ", " this app ", " this package ", " this library "),
)
RECOLLECTING = ("when ", "how ", "what ", "where ", "why ", "time ", "day ", "to ")
REMINISCING = r"(?i)remember that (?:bug|issue|error|problem|thing|test|fix) (?:we|i|you|where)\b"
EVERYWHERE = r" (?:in|for|across|on) (?:all|every|any)(?: of)?(?: my)? (?:project|repo|codebase)"
SOMEONE_ELSE = (" says ", " said ", " wrote ", " reads ", " pasted ", " following ", " output ")

# Retractions and corrections.

FORGETTING = (
    *(" forget what ", " forget about ", " forget that ", " forget the ", " forget my "),
    *(" ignore what i ", " ignore my ", " disregard ", " i withdraw ", " drop that rule "),
    *(" drop the rule ", " no longer appl", " no longer need ", " no longer have to "),
    *(" olvida ", " oublie ", " vergiss ", " esqueça ", " забудь ", "不用再", "撤回", "忘れて"),
)
SECOND_THOUGHTS = (
    *(" never mind ", " nevermind ", " scratch that ", " changed my mind ", " take that back "),
    *(" take back ", " cancel that ", " after all , "),
)
PERMISSIONS = (
    *(" you can now ", " you may now ", " it's fine to ", " it's ok to ", " it's okay to "),
    *(" it is fine to ", " feel free to ", " you can use ", " is fine now ", " are fine now "),
    *(" ya puedes ", " du darfst jetzt ", " tu peux maintenant "),
)
# "It doesn't build anymore" reports a fault; only these take something back.
RELEASES = (" don't need ", " don't have to ", " no need ", " doesn't apply ", " don't want ")
WITHDRAWALS = (
    *("forget what i", "forget that", "forget the", "forget my", "ignore what i", "scratch that"),
    *("disregard what i", "disregard my", "take that back", "drop that rule", "never mind that"),
    *("changed my mind", "i withdraw"),
)
_CORRECTIONS = (
    "actually", "correction", "i was wrong", "instead of", ", not ", "no longer", " now ",
)  # fmt: skip

# Decisions, and changes to them.

_DECIDING = (
    " must ", " never ", " always ", " do not ", " don't ", " decided", " decision", " agreed",
    " settled", " rule", " policy", " convention", " deliberate", " intentional", " on purpose",
    " require", " forbid", " banned", " from now on", " going forward",
    "必须", "不要", "禁止", "决定", "必ず", "決定",
)  # fmt: skip
_REVISING = (
    " amend", " supersed", " revis", " revert", " revers", " overrul", " overturn", " withdraw",
    " correction", " no longer", " any more", " anymore", " from now on", " going forward",
    " change of plan", " changed our mind", " changed my mind", " scrap ", " after all",
    " replaces ", " is now ", " are now ", " new rule", " new policy", " exception to ",
    " we said", " we decided", " we agreed", " earlier decision", " previous decision",
    " raise ", " lower ", " relax", " loosen", " tighten", " switch ", " instead of ",
    "改为", "改成", "不再", "更正", "変更", "訂正",
)  # fmt: skip
_REASONS = (
    " because ", " cause", " since ", " so that ", ", so ", " reason", " due to ", " which means ",
    " otherwise ", "因为", "原因",
)  # fmt: skip
# Something that was there is gone, or another thing has its place.
_UNDOING = (
    " removed", " removes ", " deleted", " dropped", " replaced", " replaces ", " renamed",
    " reverted", " reverts ", " rolled back", " no longer", " anymore", " any more", " switched",
    " is gone", " superseded", " abandoned",
    "不再", "删除", "改为", "改成", "撤销",
)  # fmt: skip
_OBJECTING = (
    " no , ", " nope ", " not ", " don't ", " shouldn't ", " dont ", " never ", " instead ",
    " rather ", " remove ",
    " delete ", " drop ", " revert ", " undo ", " roll back ", " get rid ", " wrong ", " actually ",
    " scrap ", " stop ", " no need ", " no longer ", " nicht ", " pas ", " não ", "不要", "不对",
)  # fmt: skip


def may_change_memory(text: str) -> bool:
    """Whether a message may add, correct or withdraw a memory. Most fail this quick test."""
    cues = (*REQUESTS, *HENCEFORTH, *RULES, *WITHDRAWALS, *_CORRECTIONS)
    return has_cue(lower(text[:LONGEST_SCAN]), cues)


def decision_cue_count(text: str) -> int:
    """How many times the text lays something down."""
    return sum(map(_plain(text).count, _DECIDING))


def revises(text: str) -> bool:
    """Whether the text says that something is no longer as it was."""
    return has_cue(_plain(text), _REVISING)


def gives_reason(sentence: str) -> bool:
    """Whether the sentence says why."""
    return has_cue(_plain(sentence), _REASONS)


def undoes(sentence: str) -> bool:
    """Whether the sentence reports that something was taken out or replaced."""
    return has_cue(_plain(sentence), _UNDOING)


def objects(sentence: str) -> bool:
    """Whether a person's sentence turns something down."""
    return not sentence.endswith(("?", "？")) and has_cue(spaced_words(sentence), _OBJECTING)


def _plain(text: str) -> str:
    return " " + lower(text).replace("\n", " ")
