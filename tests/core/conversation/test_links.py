import pytest

from council_core.conversation.links import links_in

LINK = "https://example.com/q3"


@pytest.mark.parametrize(
    "after",
    [
        *"。，、！？；：）」』》】…—،؟।»”’👍\u200b",
        "这是报告",
        "を見て",
        "에서",
        "ครับ",
        "||",
        "~~",
        "?!",
        ".请看",
    ],
)
def test_a_link_ends_where_prose_of_any_script_begins(after):
    assert links_in(f"请看{LINK}{after}") == [LINK]


@pytest.mark.parametrize(
    "link",
    [
        "https://zh.wikipedia.org/wiki/北京2008年",
        "https://en.wikipedia.org/wiki/Michelson–Morley_experiment",
        "https://en.wikipedia.org/wiki/Mercury_(planet)",
        "https://de.wikipedia.org/wiki/Köln",
        "https://例子.cn/search?q=报告&page=2",
        "https://example.com/2024-年报.pdf",
        "https://web.archive.org/web/2020/https://example.com/a,b",
    ],
)
def test_a_link_keeps_what_belongs_to_it(link):
    assert links_in(f"（{link}）。") == [link]


def test_links_with_no_space_between_them_are_each_found():
    text = "https://a.com和https://b.com，https://c.com,https://d.com https://。"

    assert links_in(text) == [f"https://{name}.com" for name in "abcd"]
