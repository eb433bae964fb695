"""Words that turn up in any programmer's day. A small store cannot tell that they are common.

How much a word says about a topic, whichever skills are installed.

Document frequency cannot tell a common word from a telling one in a catalogue of two skills, so
the common words are listed. They are weighed when a skill is compiled, never in a prompt's hook.
"""

from functools import cache

from holdover.text.stems import stem
from holdover.text.terms import terms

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
_OTHER = frozenset(
    """aber als auch auf aus das dem den der die ein eine fur ich ist kan mit nach nicht noch
    oder sich sie sind und von wen wie wir zu al como con cuando de del el en es esta est esto hay
    la las lo los mas nao para pero por porqu que se sin su um uma un una uno com da dos em os au
    avec ce cet dan des du et il je le les mai ne nous ou pas pour qui sont sur une vous che di non
    per бы в да для если же за из или как мы на не но от по так что это
    一下 一个 不是 为什 也是 什么 他们 以后 使用 修改 可以 可能 因为 如何 如果 就是 已经 帮我 应该
    怎么 我们 所以 文件 时候 没有 然后 现在 这个 这些 这样 还是 那个 问题 需要 代码 但是
    場合 必要 修正 確認 問題""".split()  # noqa: SIM905
)
_PARTICLES = "的了是我你他她它们这那个请帮在和就都也吗呢吧把被很又"
_STARTS = {word[:3] for word in ENGLISH}
_ENDINGS = ("e", "y", "s", "l", "er", "al", "ly", "ing", "ion", "ure", "ment", "ement", "ation")

# Skills are written as instructions, so more words are common in them than search has to know.
_MORE_FILLER = """
actually again agent ago also anymore anyway assume based basically certain claude correctly could
currently decide directly done earlier either else etc even ever exactly existing fact far figure
forget general get going got guidance guide guideline hard important including least let likely made
matter may might moment much multiple must ok okay others particular per pick please prefer proceed
properly provide quick quite rather really regarding related require said several short similar
single skill someone sometimes soon sorry sort suppose though thought together told tried true
unless used useful using usually various via went whatever whether wish within without wonder
working would wrote yeah yes yet
"""
_MORE_SOFTWARE = """
accept access account action active address adjust alternative analysis analyze application area
array attempt author automatic automatically bash basic body boolean bottom box bring broken bump
button cancel capture choice choose cleanup cli click client codebase column combine compare
component concern condition configuration configure confirm conflict connect consistent constant
context control convention convert core count cover critical custom date decision definition depend
dependency describe description design detect determine dev develop developer development diff
difference dir disable discuss display documentation draft drop due duplicate early edge effect
enable enter entire env environment event execute execution exit extra extract failure fall fallback
false fast feedback fetch fill filter flag flow focus force form format forward found free fresh
future generate git github global goal group half handler head header helper hide high history hit
hold home hook hour id identify ignore impact implementation import improvement index individual
info init initial inline insert inspect install instance instruction integration intent interactive
interface internal introduce investigate invoke job join key label language large launch lead learn
left length level lib library limit link lint live load location loop lose low machine maintain
manage management manual manually map mark markdown master max medium member metadata middle minor
minute mode model modify native necessary normal notice null operation org origin outside overall
override overview page param parameter parent parse paste pattern perform phase piece plain play
practice prepare present press prevent print priority private procedure process produce product
program progress prompt property public purpose quality range rebase receive recent recommend record
reduce refer reference relevant remain remember remote rename repeat repository requirement reset
resolve resource respond response rest restore resume reuse revert rewrite root row rule running
safe sample save scenario scope screen search section select send separate server service session
setting setup share shell ship simplify site size skip solution solve space spec specify split stage
standard statement status stay store strategy struct structure style sub success successful
suggestion summarize summary sync tab table tag target temp template term terminal tmp todo tool
total touch track tree trigger ui undo unit unused url usage valid validate validation variable
verify view warning watch web week window workflow wrap yaml
"""
ROUTING_FILLER = FILLER + _MORE_FILLER  # words of any request
EVERYDAY = SOFTWARE + _MORE_SOFTWARE  # words of any software work
FILLER_WEIGHT, EVERYDAY_WEIGHT, NUMBER_WEIGHT = 0.15, 0.45, 0.3


def is_everyday(term: str) -> bool:
    """Whether a term is too ordinary to show that two texts are about one matter."""
    if len(term) == 1 or term in _OTHER or (term.isdigit() and len(term) < 3):
        return True
    if not term.isascii():
        return any(c in _PARTICLES or "\u3040" <= c <= "\u309f" for c in term)  # and hiragana
    if term[:3] not in _STARTS and len(term) > 3:
        return False
    starts = (term, term[:-1])  # a stem may end in another letter than its word
    return term in ENGLISH or any(
        stem(start + ending) == term
        for start in starts
        for ending in _ENDINGS
        if start + ending in ENGLISH
    )


def specificity(term: str) -> float:
    """From near 0 for a word of any request to 1 for a word that names a topic."""
    if term.isdigit() or (len(term) == 1 and term.isascii()):
        return NUMBER_WEIGHT
    # What is everyday and not listed here is the grammar of another language.
    return _common().get(term) or (FILLER_WEIGHT if is_everyday(term) else 1.0)


def added_specificity(noun: str) -> float:
    """What a derived noun says beyond its stem: `access` is common, and `accessibility` is not."""
    return 0 if noun in _listed() else 1 - specificity(stem(noun))


def is_telling(phrase: str) -> bool:
    """Whether a word or phrase is enough to name a topic."""
    return sum(map(specificity, terms(phrase))) >= 2 * EVERYDAY_WEIGHT


@cache
def _listed() -> set[str]:
    return {*ROUTING_FILLER.split(), *EVERYDAY.split()}


@cache
def _common() -> dict[str, float]:
    weights = {stem(word): EVERYDAY_WEIGHT for word in EVERYDAY.split()}
    return weights | {stem(word): FILLER_WEIGHT for word in ROUTING_FILLER.split()}
