import pytest

from bridge.intake.files import cut_note
from bridge.intake.pieces import LONGEST_PIECE


def texts(content, title="new note", mime="text/html"):
    return [piece.text for piece in cut_note(title, content, mime)]


def paragraph(number):
    return f"Paragraph {number} says something about a host, at a length that is usual for a person's notes."


def test_a_short_note_is_one_fact():
    assert texts("<p>lyra runs Debian.</p><p>It has 4 GB.</p>") == ["lyra runs Debian.\nIt has 4 GB."]


@pytest.mark.parametrize(
    ("title", "text"),
    [("lyra", "lyra: 4 GB, Debian 12"), ("debian", "4 GB, Debian 12"), ("新建笔记", "4 GB, Debian 12")],
)
def test_the_title_leads_unless_it_says_nothing_new(title, text):
    assert texts("<p>4 GB, Debian 12</p>", title) == [text]


@pytest.mark.parametrize("content", ["", "<p>&nbsp;</p>", "<hr><p>---</p>", '<img src="a.png">'])
def test_a_note_without_words_gives_nothing(content):
    assert texts(content, "A title") == []


def test_each_fact_carries_the_headings_above_it():
    html = "<h2>lyra</h2><p>Debian</p><h3>Disks</h3><p>Two</p><h2>vega is off</h2><h2>mira</h2><p>Arch</p>"
    assert texts(html, "Hosts") == [
        "Hosts / lyra: Debian",
        "Hosts / lyra / Disks: Two",
        "Hosts: vega is off",
        "Hosts / mira: Arch",
    ]


def test_a_new_paragraph_changes_no_other_piece():
    before = [paragraph(number) for number in range(6)]
    after = [*before[:2], "Something new.", *before[2:]]
    for paragraphs in (before, after):
        assert texts("".join(f"<p>{text}</p>" for text in paragraphs)) == paragraphs


def test_each_item_keeps_its_lead_in_and_its_parents():
    items = "".join(f"<li>host-{n}<ul><li>{paragraph(n)}</li></ul></li>" for n in range(12))
    assert texts(f"<p>In the rack:</p><ul>{items}</ul>") == [
        text
        for n in range(12)
        for text in (f"In the rack: host-{n}", f"In the rack / host-{n}: {paragraph(n)}")
    ]


def test_a_long_drawing_is_no_outline():
    page = "```\n│ fir │ │ elm │\n" + "".join(f"│   - app-{n} │ │  │\n" for n in range(90)) + "```"
    pieces = texts(page, "Lab", "text/markdown")
    assert len(pieces) > 1 and all(piece.startswith("Lab:\n") for piece in pieces)


def test_a_link_back_to_the_top_is_no_fact_and_leads_no_list():
    page = "## Backups\n\n[⬆️ Top](#lab) | [Next](#dns)\n\n- lyra, weekly\n- [vega](#vega)\n\nSee [DNS](#dns)."
    assert texts(page, "Lab", "text/markdown") == ["Lab / Backups:\n- lyra, weekly\n- vega\nSee DNS."]


def test_each_row_of_a_table_names_its_columns():
    rows = "".join(f"<tr><td>host-{number}</td><td>10.0.0.{number}</td></tr>" for number in range(80))
    found = texts(f"<table><tr><th>Host</th><th>IP</th></tr>{rows}</table>")
    assert found == [f"Host: host-{number}; IP: 10.0.0.{number}" for number in range(80)]


@pytest.mark.parametrize("sentence", ["Host {} is at 10.0.0.1. ", "主机{}的地址是内网地址。", "{}x"])
def test_a_long_paragraph_is_cut_without_losing_a_character(sentence):
    whole = "".join(sentence.format(number) for number in range(700))
    found = texts(f"<p>{whole}</p>")
    assert "".join(found).replace(" ", "") == whole.replace(" ", "")
    assert all(len(text) <= LONGEST_PIECE for text in found)
    assert sentence.endswith("x") or all(text.endswith(sentence.strip()[-1]) for text in found)


def test_markdown_has_headings_outside_its_code_and_plain_text_has_none():
    content = "\ufeff# lyra\r\nDebian\r\n## Cron\r\n```\r\n# nightly\r\nrestic <b>\r\n```\r\n"
    assert texts(content, mime="text/x-markdown") == ["lyra: Debian", "lyra / Cron:\n# nightly\nrestic <b>"]
    assert texts("# a comment\nport 22", mime="text/plain") == ["# a comment\nport 22"]
