import pytest

from holdover.formats.globs import glob_matches


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("*.lock", "deep/uv.lock", "uv.lock.txt"),
        ("src/*.py", "src/a.py", "src/deep/a.py"),
        ("src/**/*.py", "src/a.py", "lib/src/a.py"),
        ("vendor/", "lib/vendor/a/b.c", "vendors/a"),
        ("./vendor", "vendor/a", "lib/vendor/a"),
        ("**/*.{ts,{js,jsx}}", "a/b.jsx", "a/b.json"),
        ("app/[id]/*", "app/[id]/page.tsx", "app/x/page.tsx"),
        ("v?.[ch]", "v1.c", "v10.c"),
        ("ab*ba", "abba", "aba"),
        ("*a" * 40 + "*b", "a" * 200 + "b", "a" * 200),
        ("**/" * 40 + "b", "a/" * 60 + "b", "a/" * 60 + "c"),
    ],
)
def test_globs_follow_the_rules_of_gitignore(pattern, matching, other):
    assert glob_matches(pattern, matching)
    assert not glob_matches(pattern, other)


def test_braces_do_not_expand_without_bound():
    assert not glob_matches("{a,b}" * 60, "c")
