"""Words that turn up in any programmer's day. A small store cannot tell that they are common."""

from holdover.search.stems import stem

ENGLISH = frozenset(
    """able actual add agree ahead allow almost already always another answer anything api app
    appear apply approach argument around ask available avoid away back bad base become begin
    behavior behaviour best better big bit block branch break bug build call care case catch cause
    change check class clean clear close code come command comment commit common complete config
    consider contain content continue copy correct couple create current data day debug default
    define delete detail different directory doc document easy edit empty end enough ensure entry
    error every everything exact example exist expect explain fail feature feel field file final
    find fine finish first fix folder follow full function give go good great guess handle happen
    help hello hi idea implement improve include information input inside instead intend issue item
    js json keep kind know last later latest leave less like line list little local log logic long
    longer look lot main make many match maybe md mean mention merge message method mind miss
    module move name need never new next nice nothing note now number object often old one open
    option order original output package part pass path people place plan point possible pr pretty
    previous probably problem project proper pull push put py question read ready real reason
    refactor remove replace repo report request result return review right run say script second
    see seem sense set show side simple since small something sound source specific src start state
    step still stop string stuff suggest support sure switch system take talk task team tell test
    text thank thing think three time today top try ts turn two type understand update use user
    usual value version wait want way well whole word work write wrong yesterday
    hmm hey perhaps cool""".split()  # noqa: SIM905
)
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
