from holdover.formats.markdown import Block, parse_sections


def test_sections_hold_their_blocks_and_know_their_parents():
    text = "Intro\n# A\n## B\n- one\n  - two\n\n```\n# code\n```\n## C\nEnd\n"
    sections = parse_sections(text, first_line=11)
    assert [(s.title, s.line, s.parents) for s in sections] == [
        ("", 11, ()),
        ("A", 12, ()),
        ("B", 13, ("A",)),
        ("C", 20, ("A",)),
    ]
    assert sections[2].blocks == [
        Block("item", "one", 14, 1),
        Block("item", "two", 15, 2),
        Block("code", "# code", 17, 0),
    ]
    assert (sections[0].text, sections[3].text) == ("Intro", "End")
