"""Words that turn up in any programmer's day. A small store cannot tell that they are common."""

from holdover.search.stems import stem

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
