"""How much a word says about a topic, whichever skills are installed.

Document frequency cannot tell a common word from a telling one in a catalogue of two skills, so
the common words are listed. They are weighed when a skill is compiled, never in a prompt's hook.
"""

from functools import cache

from holdover.search.everyday import is_everyday
from holdover.search.stems import stem
from holdover.search.terms import terms

# Words that fill requests and instructions on any subject.
FILLER = """
able actual actually add again agent ago ahead allow almost already also always another answer
anymore anything anyway apply approach ask assume available avoid away back bad based basically
begin best better big bit call care case cause certain change check claude clear code come complete
consider continue cool correct correctly could couple create current currently day decide default
detail different directly done earlier easy either else end enough ensure etc even ever every
everything exactly example exist existing expect explain fact far feel figure file final find fine
finish first fix follow forget full general get give go going good got great guess guidance guide
guideline happen hard hello help hey hmm idea important include including instead issue item keep
kind know last later latest least leave less let like likely line list little long longer look lot
made main make many matter may maybe mean mention might mind miss moment much multiple must name
need never new next nice note nothing now number ok okay old one open option order others part
particular people per perhaps pick place please point possible prefer pretty previous probably
problem proceed project proper properly provide put question quick quite rather read ready real
really reason regarding related remove request require result right said say second see seem sense
set several short show side similar simple since single skill small someone something sometimes soon
sorry sort sound specific start step still stop stuff suggest support suppose sure take talk task
tell thank thing think though thought three time today together told top tried true try turn two
understand unless update use used useful user using usually various via wait want way well went
whatever whether whole wish within without wonder work working would write wrong wrote yeah yes yet
"""

# Words of everyday software work, whatever its language or field.
EVERYDAY = """
accept access account action active address adjust alternative analysis analyze api app appear
application area argument array attempt author automatic automatically base bash basic behavior
behaviour block body boolean bottom box branch break bring broken bug build bump button cancel
capture catch choice choose class clean cleanup cli click client close codebase column combine
command comment commit common compare component concern condition config configuration configure
confirm conflict connect consistent constant contain content context control convention convert copy
core count cover critical custom data date debug decision define definition delete depend dependency
describe description design detect determine dev develop developer development diff difference dir
directory disable discuss display doc document documentation draft drop due duplicate early edge
edit effect empty enable enter entire entry env environment error event exact execute execution exit
extra extract fail failure fall fallback false fast feature feedback fetch field fill filter flag
flow focus folder force form format forward found free fresh function future generate git github
global goal group half handle handler head header helper hide high history hit hold home hook hour
id identify ignore impact implement implementation import improve improvement index individual info
information init initial inline input insert inside inspect install instance instruction integration
intent interactive interface internal introduce investigate invoke job join json key label language
large launch lead learn left length level lib library limit link lint live load local location log
logic loop lose low machine maintain manage management manual manually map mark markdown master
match max md medium member merge message metadata method middle minor minute mode model modify
module move native necessary normal notice null object old operation org origin original output
outside overall override overview package page param parameter parent parse pass paste path pattern
perform phase piece plain plan play pr practice prepare present press prevent print priority private
procedure process produce product program progress prompt property public pull purpose push quality
range rebase receive recent recommend record reduce refactor refer reference relevant remain
remember remote rename repeat replace repo report repository requirement reset resolve resource
respond response rest restore resume return reuse revert review rewrite root row rule run running
safe sample save scenario scope screen script search section select send separate server service
session setting setup share shell ship simplify site size skip solution solve source space spec
specify split src stage standard state statement status stay store strategy string struct structure
style sub success successful suggestion summarize summary switch sync system tab table tag target
team temp template term terminal test text tmp todo tool total touch track tree trigger type ui undo
unit unused url usage valid validate validation value variable verify version view warning watch web
week window word workflow wrap yaml
"""

FILLER_WEIGHT, EVERYDAY_WEIGHT, NUMBER_WEIGHT = 0.15, 0.45, 0.3


def specificity(term: str) -> float:
    """From near 0 for a word of any request to 1 for a word that names a topic."""
    if term.isdigit() or (len(term) == 1 and term.isascii()):
        return NUMBER_WEIGHT
    return _common().get(term) or (EVERYDAY_WEIGHT if is_everyday(term) else 1.0)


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
