from holdover.promotion.clusters import Clusters
from holdover.promotion.occurrences import Occurrence


def test_a_rewording_is_found_among_hundreds_that_share_its_common_words():
    crowd = [f"Run the tests of module{n} before pushing" for n in range(300)]
    texts = ["Run the tests of billing before pushing", *crowd, "Before pushing, run billing tests"]
    said = [Occurrence("rule", text, f"e{at}", "s", at, "user") for at, text in enumerate(texts)]
    assert [group for group in Clusters(said).groups if len(group) > 1] == [[said[0], said[-1]]]
