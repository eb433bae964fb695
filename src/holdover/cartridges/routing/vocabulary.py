"""How much a word says about a topic, whichever skills are installed.

Document frequency cannot tell a common word from a telling one in a catalogue of two skills, so
the common words are listed. They are weighed when a skill is compiled, never in a prompt's hook.
"""

from functools import cache

from holdover.search import everyday
from holdover.search.stems import stem
from holdover.search.terms import terms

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
FILLER = everyday.FILLER + _MORE_FILLER  # words of any request
EVERYDAY = everyday.SOFTWARE + _MORE_SOFTWARE  # words of any software work
FILLER_WEIGHT, EVERYDAY_WEIGHT, NUMBER_WEIGHT = 0.15, 0.45, 0.3


def specificity(term: str) -> float:
    """From near 0 for a word of any request to 1 for a word that names a topic."""
    if term.isdigit() or (len(term) == 1 and term.isascii()):
        return NUMBER_WEIGHT
    # What is everyday and not listed here is the grammar of another language.
    return _common().get(term) or (FILLER_WEIGHT if everyday.is_everyday(term) else 1.0)


def added_specificity(noun: str) -> float:
    """What a derived noun says beyond its stem: `access` is common, and `accessibility` is not."""
    return 0 if noun in _listed() else 1 - specificity(stem(noun))


def is_telling(phrase: str) -> bool:
    """Whether a word or phrase is enough to name a topic."""
    return sum(map(specificity, terms(phrase))) >= 2 * EVERYDAY_WEIGHT


@cache
def _listed() -> set[str]:
    return {*FILLER.split(), *EVERYDAY.split()}


@cache
def _common() -> dict[str, float]:
    weights = {stem(word): EVERYDAY_WEIGHT for word in EVERYDAY.split()}
    return weights | {stem(word): FILLER_WEIGHT for word in FILLER.split()}
