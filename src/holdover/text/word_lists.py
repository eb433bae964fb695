"""Stop words, negations and filler words. A list for one purpose extends a shared base."""


def word_set(words: str) -> frozenset[str]:
    """The words of a text, as a set."""
    return frozenset(words.split())


# The search index leaves these out, so a change needs a reindex.
STOP_WORDS = word_set(
    """about above after again against all also am an and any are aren as at be because been before
    being below between both but by can cannot could couldn did didn do does doesn doing don down
    during each either else etc even ever few for from further get gets got had hadn has hasn have
    haven having he her here hers herself him himself his how however if in into is isn it its
    itself just let ll may me might more most much must my myself no nor not of off oh ok okay on
    once only onto or other our ours ourselves out over own please quite rather re really same
    shall she should shouldn so some such than thanks that the their theirs them themselves then
    there these they this those though through thus to too under until up upon us ve very via was
    wasn we were weren what when where whether which while who whom whose why will with within
    without won would wouldn yeah yes yet you your yours yourself"""
)

NEGATIONS = word_set("not no never dont")
_MULTILINGUAL = NEGATIONS | word_set(
    "avoid stop nunca não pas jamais nicht nie kein keine niet не 不 别 勿"
)
# In an instruction, and in a skill's condition, where "don't" is split into "don" and "t".
COMMAND_NEGATIONS = NEGATIONS | word_set("don't mustn't stop")
CONDITION_NEGATIONS = NEGATIONS | word_set("t isnt cannot none without")
# Duplicates must agree on each of these. Words are compared without their accents.
CLAIM_NEGATIONS = _MULTILINGUAL | word_set(
    "cannot nor none neither non ne nao 没 無 无 未 非 禁 않 못"
)
# Each of these reverses a clause, so only one half of "ne … pas" is listed.
STANCE_NEGATIONS = _MULTILINGUAL | word_set(
    """avoiding quit omit skip skipping disable disabled ban banned forbid forbidden prohibited hate
    dislike fewer less niemals nooit никогда"""
)

# These claim nothing: "always use pnpm in this repo" is "use pnpm".
_RULE_FILLER = word_set(
    """always use prefer want need make sure remember note every user repo repository project
    codebase"""
)
CLAIM_FILLER = _RULE_FILLER | word_set("uses using used prefers wants needs per a i s d m")
STANCE_FILLER = _RULE_FILLER | word_set(
    """favor favour choose pick stick like ensure keep put add include insert append write run
    execute go come forward future now time first already tell say remind repeat instead actually
    wrong way thing stuff anything everything something code file line message rule team allow new
    please pls kindly hey directly straight anymore longer manage manager tool work give leave left
    fine ok okay said silently"""
)

# These take something back, and do not say what.
_RETRACTION_FILLER = word_set(
    """actually sorry now changed longer anymore forget said told rule ignore disregard earlier mind
    never scratch take back cancel"""
)
CORRECTION_FILLER = _RETRACTION_FILLER | word_set(
    "correction update wrong moved instead withdraw drop preference"
)
INSTRUCTION_FILLER = _RETRACTION_FILLER | word_set(
    """the and you don't not always that this what about can from please any more for with use using
    before without it's fine okay need after all wait feel free may yet have want stop again applies
    apply are ever hold off"""
)

# What may stand beside "continue" without naming a subject of its own.
RESUME_FILLER = word_set(
    """a about agent all already alright am an and any anything are as at be been began begun bit
    bits by can catch checkpoint could current d did do doing done else end ends evening everything
    few for from get good got great had handle has have hello here hey hi how i implementation
    implementing in into is it item items its job just kindly last let lets lgtm list ll loose m may
    me morning move my need night now of off ok okay on one ones onto open other our out over part
    piece plan planned please pls plz point prior re ready remind return right s same see session
    shall should so something sorry start started step steps stopped stuff sure tackle take task
    tasks than thanks that the then there thing things this those thought thread three time to today
    todo todos track two up us ve want was way we well what whatever whats when where which will
    with work working would yeah yes you your"""
)
FOREIGN_RESUME_FILLER = word_set(
    """avec bitte einfach arbeit aufgabe gestern geht machen mach lass kannst favor pode vamos
    podemos puedes trabajo trabalho tarea tarefa ayer ontem antes anterior plait travail tache hier
    peux pouvons favore lavoro pure possiamo alsjeblieft graag prosze prace prosim lutfen edelim
    tolong silakan пожалуиста даваи даваите поехали работу задачу будь ласка"""
)

# Words that fill requests on any subject, and words of software work.
FILLER = """
able actual add agree ahead allow almost already always another answer anything apply approach
around ask available avoid away back bad become begin best better big bit call care case cause
change check clear code come complete consider continue cool correct couple create current day
default detail different easy end enough ensure every everything example exist expect explain feel
file final find fine finish first fix follow full give go good great guess happen hello help hey hi
hmm idea include instead intend issue item keep kind know last later latest leave less like line
list little long longer look lot main make many maybe mean mention mind miss name need never new
next nice note nothing now number often old one open option order part people perhaps place point
possible pretty previous probably problem project proper put question read ready real reason remove
request result right say second see seem sense set show side simple since small something sound
specific start step still stop stuff suggest support sure take talk task tell thank thing think
three time today top try turn two understand update use user wait want way well whole work write
wrong yesterday
"""
SOFTWARE = """
api app appear argument base behavior behaviour block branch break bug build catch class clean close
command comment commit common config contain content copy data debug define delete directory doc
document edit empty entry error exact fail feature field folder function handle implement improve
information input inside js json local log logic match md merge message method module move object
original output package pass path plan pr pull push py refactor replace repo report return review
run script source src state string switch system team test text ts type usual value version word
"""
ENGLISH = frozenset((FILLER + SOFTWARE).split())
# The grammar of other languages, for which there are no stop words. They are given as terms.
FOREIGN_GRAMMAR = word_set(
    """aber als auch auf aus das dem den der die ein eine fur ich ist kan mit nach nicht noch
    oder sich sie sind und von wen wie wir zu al como con cuando de del el en es esta est esto hay
    la las lo los mas nao para pero por porqu que se sin su um uma un una uno com da dos em os au
    avec ce cet dan des du et il je le les mai ne nous ou pas pour qui sont sur une vous che di non
    per бы в да для если же за из или как мы на не но от по так что это
    一下 一个 不是 为什 也是 什么 他们 以后 使用 修改 可以 可能 因为 如何 如果 就是 已经 帮我 应该
    怎么 我们 所以 文件 时候 没有 然后 现在 这个 这些 这样 还是 那个 问题 需要 代码 但是
    場合 必要 修正 確認 問題"""
)
