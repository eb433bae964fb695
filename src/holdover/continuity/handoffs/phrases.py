"""The words with which people ask to go on. All are in lower case, and without accents."""

# Going back to earlier work is meant whatever else the clause holds.
UNMISTAKABLE = (
    r"\bwhere (?:\w+ ){1,4}left (?:off|it|things)\b"
    r"|\b(?:from|up|on|e) where (?:\w+ ){1,3}(?:stop|got)"
    r"|\b(?:from|up) where (?:we|you|i) w"
    r"|\bwhere (?:were|was|did) (?:we|i)(?: at| (?:get|up) to)?$"
    r"|\b(?:continue|resume|finish|on|back to)(?: with)? what (?:we|you|i) (?:were|was|started)"
    r"|\bdonde (?:lo dej|nos qued)|\bde onde par|\bou (?:on|nous) en (?:etait|etions)"
    r"|\bwo (?:wir|du) (?:\w+ )?(?:aufgehort|waren)|\bwo waren wir|\bdove eravamo"
    r"|\bwaar we (?:gebleven|waren)|(?:где|чем) (?:мы )?остановил|^(?:on y va|vas-y|dale|bora)$"
)
CUES = (
    r"\b(?:cont[iu]?nu|resum(?:e|ing)\b|proceed|carry(?:ing)? on|keep (?:going|at|on|working|it up)"
    r"|go\b|onwards?|(?:press|crack|push|move) on|pick (?:\w+ )?(?:back )?up|next\b|finish"
    r"|complete\b|wrap (?:\w+ )?up|the rest|remain|left\b|(?:back|return) (?:to|at)|on with|handoff"
    r"|as (?:you were|before)|(?:were|was) (?:we|you|i) (?:doing|working)|unfinished|status\b"
    r"|(?:we|you) were (?:doing|working)|catch me up|see it through|take it from)"
)
# These stand by themselves, whatever follows in other clauses.
FIRM_CUES = r"continu|resum|carry|keep going|pick"
FOREIGN_CUES = (
    r"\b(?:continu(?:[ao]|e[mz]|er?\b)|sig(?:ue|a|am)\b|sigamos|segui|prosig|prosegu|prossig"
    r"|prossegu|retom|adelante|avanti|riprend|repren|poursui|la suite|weiter(?:mach|arbeit|\b)"
    r"|fortfahr|fortsetz|fahre? (?:\w+ )?fort|verder|doorgaan|ga door|forts[aæe]tt?|jatk|kontynu"
    r"|dalej|pokrac|folytas|folytat|nastav|devam|lanjut|terusk|tiep tuc|lam tiep|endelea|ituloy"
    r"|продолж|продовж|продълж|дальше|далі|συνεχι|המשך|תמשיך|נמשיך|تابع|استمر|اكمل|واصل|ادامه)"
    r"|जारी|आगे बढ"
)
# After a cue, these lead back to what was being done: "sigue con lo que estabas haciendo".
LOOKING_BACK = r"\b(?:lo que|donde|dove|onde|o que|la ou|ce que|wo|waar|gdzie|где|того места)\b"
UNSPACED_CUES = (
    r"继续|繼續|接着|接著|往下|続け|続き|続行|つづ|再開|계속|이어서|이어 "
    r"|ทำต่อ|ต่อเลย|ต่อไป|ต่อจาก"
)
REFUSALS = r"\b(?:don't|forget|not|nicht|pas|nao|не)\b|^no \w|不要|不用|别|ないで|지 마"

# What may stand beside a cue without naming a subject of its own.
FILLER = frozenset(
    """a again ahead all alright already am an and are as at back be been before began bit bits can
    could current d did do doing done earlier else evening far for from get go going good got had
    handle has have hello here hey hi i implementation implementing in is it items its job just keep
    kindly last left let lets list ll m may me more morning my need night now of off ok okay on one
    ones open other our over part plan please pls previous prior progress re ready right s session
    shall should so start started step steps still stuff sure tackle task tasks than thanks that the
    then there thing things this those thread through time to todo todos up us ve want was way we
    well were what whats where which will with work working would yeah yes yesterday you
    your""".split()  # noqa: SIM905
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
