"""The words with which people ask to go on. All are in lower case, and without accents."""

# Going back to earlier work is meant whatever else the clause holds.
UNMISTAKABLE = (
    r"\bwhere (?:\w+ ){1,4}left (?:off|it|things)\b"
    r"|\b(?:from|up|on|e) where (?:\w+ ){1,3}(?:stop|got)"
    r"|\b(?:from|up) where (?:we|you|i) w"
    r"|\bwhere (?:are|were|was|did) (?:we|i)(?: at| (?:get|up) to)?$"
    r"|\b(?:continue|resume|finish|on|back to)(?: with)? what (?:we|you|i) (?:were|was|started)"
    r"|\bdonde (?:lo dej|nos qued)|\bde onde par|\bou (?:on|nous) en (?:etait|etions)"
    r"|\bwo (?:wir|du) (?:\w+ )?(?:aufgehort|waren)|\bwo waren wir|\bdove eravamo"
    r"|\bwaar we (?:gebleven|waren)|(?:где|чем) (?:мы )?остановил|^(?:on y va|vas-y|dale|bora)$"
)
# Words that point on, or back to what was being done.
ONWARD = frozenset(
    """again ahead along back before carry complete continue continuing earlier far finish finished
    finishing forward further go going handoff keep last left leftover leftovers middle more next
    onward onwards outstanding pending pick previous proceed progress recap remain remainder
    remaining remains rest resume resuming stand status still through unfinished were wrap
    yesterday""".split()  # noqa: SIM905
)
# As whole prompts, these can only answer or prod.
PRODS = r"(?:ok|okay|yes|yep|sure|so|and|then|now|what|please|just|do it|do that|shall we|\W)+"
# These stand by themselves, whatever follows in later clauses.
FIRM = ("continu", "resum", "carry", "keep", "proceed")
OFTEN_MISTYPED = ("continue", "resume", "proceed", "going")
# What comes before the verb of a request.
LEAD_INS = frozenset(
    "ok okay so now just please let lets s can could you we keep get".split()  # noqa: SIM905
)
INTERRUPTIONS = (
    r"crash|died|disconnect|cut off|interrupt|restart|reboot|cleared|context|limit|lunch|timed out"
)
FOREIGN_CUES = (
    r"\b(?:continu(?:[ao](?!us|tion)|e[mz]|er?\b)|sig(?:ue|a|am)\b|sigamos|segui|prosig|prosegu"
    r"|prossig|lo que falta"
    r"|prossegu|retom|adelante|avanti|riprend|repren|poursui|la suite|weiter(?:mach|arbeit|\b)"
    r"|fortfahr|fortsetz|fahre? (?:\w+ )?fort|verder|doorgaan|ga door|forts[aæe]tt?|jatk|kontynu"
    r"|dalej|pokrac|folytas|folytat|nastav|devam|lanjut|terusk|tiep tuc|lam tiep|endelea|ituloy"
    r"|продолж|продовж|продълж|дальше|додела|далі|συνεχι|המשך|תמשיך|נמשיך|تابع|استمر|اكمل|واصل|ادامه)"
    r"|जारी|आगे बढ"
)
# After a cue, these lead back to what was being done: "sigue con lo que estabas haciendo".
LOOKING_BACK = r"\b(?:lo que|donde|dove|onde|o que|la ou|ce que|wo|waar|gdzie|где|того места)\b"
UNSPACED_CUES = (
    r"继续|繼續|接着|接著|往下|残り|마저|続け|続き|続行|つづ|再開|계속|이어서|이어 "
    r"|ทำต่อ|ต่อเลย|ต่อไป|ต่อจาก"
)
REFUSALS = (
    r"\b(?:don't(?! stop)|forget|not|nicht|pas|nao|не)\b|^no \w|\bhow(?:'s| is) it"
    r"|^(?:hello|hi|hey|thanks) again$|不要|不用|别|ないで|지 마"
)

# What may stand beside a cue without naming a subject of its own.
FILLER = frozenset(
    """a about agent all already alright am an and any anything are as at be been began begun bit
    bits by can catch checkpoint could current d did do doing done else end ends evening everything
    few for from get good got great had handle has have hello here hey hi how i implementation
    implementing in into is it item items its job just kindly last let lets lgtm list ll loose m may
    me morning move my need night now of off ok okay on one ones onto open other our out over part
    piece plan planned please pls plz point prior re ready remind return right s same see session
    shall should so something sorry start started step steps stopped stuff sure tackle take task
    tasks than thanks that the then there thing things this those thought thread three time to today
    todo todos track two up us ve want was way we well what whatever whats when where which will
    with work working would yeah yes you your""".split()  # noqa: SIM905
)
FOREIGN_FILLER = frozenset(
    """avec bitte einfach arbeit aufgabe gestern geht machen mach lass kannst favor pode vamos
    podemos puedes trabajo trabalho tarea tarefa ayer ontem antes anterior plait travail tache hier
    peux pouvons favore lavoro pure possiamo alsjeblieft graag prosze prace prosim lutfen edelim
    tolong silakan пожалуиста даваи даваите поехали работу задачу будь ласка""".split()  # noqa: SIM905
)
UNSPACED_FILLER = (
    r"[\u3040-\u309f]|刚才|剛才|之前|上次|昨天|工作|任务|任務|事情"
    r"|我们|我們|完成|[请請的吧做干你把没未完]"
    r"|前回|昨日|作業|願|해\s*주세요|해\s*줘|하자|진행|작업|하던|ครับ|ค่ะ|\W"
)
