"""Rules that count, compare or quote words hold in Chinese, Japanese and Korean."""

import pytest

from council_core.conversation.sorting.by_rules import likely_kind, sure_kind
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.prompts import prompt
from council_core.domain.debate.replies import ReplyKind
from council_core.domain.debate.screening import may_be_nonsense
from council_core.domain.erasure.quotes import Redactor
from council_core.domain.figures import figures_in
from council_core.ports.documents import Reading, Section
from council_core.services.checks.excerpts import excerpt
from council_core.services.knowledge.citations import is_quoted
from council_core.services.model_calls.sentences import whole_sentences
from council_core.text import CHARACTERS_A_WORD, gist, word_count, words


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Move to Postgres now", 4),
        ("我们应该迁移数据库。", 5),
        ("迁移到Postgres，预算40万", 5),
        ("データベースを移行する", 6),
        ("지금 이전해야 합니다", 3),
    ],
)
def test_two_characters_count_as_a_word(text, count):
    assert word_count(words(text)) == count


def test_models_are_told_the_same_measure():
    assert f"50 words means {50 * CHARACTERS_A_WORD} characters" in prompt("shared.system")


def test_a_whole_sentence_without_spaces_is_never_taken_for_nonsense():
    assert not may_be_nonsense("我们是否应该在下个季度把数据库迁移到云上")


def test_answers_are_the_same_whatever_their_spaces_and_widths():
    assert gist("采用 方案 Ａ，预算１，２００元。") == gist("采用方案A, 预算1,200元")
    assert gist("采用方案A") != gist("不采用方案A")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("先试点。成本太高，所以", "先试点。"),
        ("他说「不行！」然后我们", "他说「不行！」"),
        ("真的可行吗?我认为还", "真的可行吗?"),
    ],
)
def test_a_cut_text_ends_at_a_sentence(text, kept):
    assert whole_sentences(text) == kept


@pytest.mark.parametrize(
    ("quote", "source", "found"),
    [
        ("「成本上涨了40%」", "去年，成本上涨了 ４０％。", True),
        ("迁移到 Postgres, 需要三周", "迁移到Postgres，需要三周", True),
        ("用户数为100", "用户数为100，2024年翻倍", True),
        ("共1，200人", "共1,200人", True),
        ("成本……三周", "成本很高，需要三周", True),
        ("費用は（中略）かかる", "費用は毎月五万円かかる", True),
        ("データ移行", "ﾃﾞｰﾀ・移行の計画", True),
        ("매출이 40% 증가", "지난해 매출이 40%증가했다", True),
        ("成本上涨了40", "成本上涨了400元", False),
        ("成本下降", "成本上涨，收入下降", False),
    ],
)
def test_quotes_are_checked_across_widths_and_spaces(quote, source, found):
    assert is_quoted(quote, source) is found


@pytest.mark.parametrize(
    ("text", "written", "value", "is_money"),
    [
        ("每月成本4500元左右", "4500元", 4500, True),
        ("预算是 1.2 万美元", "1.2 万美元", 12_000, True),
        ("增长了１５％。", "15%", 15, False),
        ("費用は１，２００円です", "1,200円", 1200, True),
        ("売上は1億2000万円", "1億2000万円", 120_000_000, True),
        ("約1万2500人", "1万2500", 12_500, False),
        ("规模达3万亿", "3万亿", 3 * 10**12, False),
        ("비용은 3천5백만 원입니다", "3천5백만 원", 35_000_000, True),
        ("重250千克", "250", 250, False),
        ("大约40k的用户", "40k", 40_000, False),
        ("cuesta 3 millones", "3 millones", 3_000_000, False),
        ("son 2 mil millones", "2 mil millones", 2 * 10**9, False),
    ],
)
def test_figures_are_read_with_their_units(text, written, value, is_money):
    [figure] = figures_in(text)
    assert (figure.text, max(figure.values), figure.is_money) == (written, value, is_money)


def test_a_figure_in_myriads_rounds_the_computed_one():
    [stated], [near], [far] = map(figures_in, ["约6.1万", "60853", "62000"])
    assert stated.rounds(near)
    assert not stated.rounds(far)


@pytest.mark.parametrize(
    ("erased", "said", "left"),
    [
        ("密码是ｈｕｎｔｅｒ２", "别用hunter2了", "别用[…]了"),
        ("密码是hunter2", "别用ｈｕｎｔｅｒ２了", "别用[…]了"),
        ("비밀번호는 hunter2입니다", "그 hunter2를 바꾸세요", "그 […] 바꾸세요"),
        ("王小明", "应该先问王小明的意见", "应该先问[…]的意见"),
        ("我们下月关闭深圳工厂", "既然要关闭深圳工厂，就别招人", "既然要[…]，就别招人"),
    ],
)
def test_erasure_finds_quotes(erased, said, left):
    redactor = Redactor()
    redactor.erase([erased])
    assert redactor.redact(said) == left


def test_erasure_leaves_a_short_phrase_that_was_heard_before():
    redactor = Redactor()
    redactor.hear(["我们该去深圳吗"])
    redactor.erase(["深圳"])
    assert redactor.redact("深圳更便宜") == "深圳更便宜"


async def test_a_tag_becomes_a_name_without_spaces_around_it(open_room):
    room = await open_room(templates=True)
    debate = await room.decide("要迁移吗？", rounds=0)
    anonymizer = Anonymizer(debate, "reader")
    name = debate.seat(anonymizer.member["MB1"]).name
    for said in ("我同意MB1的看法", "我同意【MB1】的看法", "我同意[MB1]的看法"):
        assert anonymizer.reveal_plainly(said) == f"我同意{name}的看法"
        assert anonymizer.reveal_draft(said[: said.index("B")]) == "我同意"


def test_a_long_page_is_cut_to_the_part_that_is_sought():
    page = "天气很好，大家都去公园散步。" * 900 + "企业版的价格是每月九十元。"
    assert "每月九十元" in excerpt(Reading("定价", [Section("", page)]), "企业版价格")


@pytest.mark.parametrize(
    ("kind", "replies"),
    [
        (ReplyKind.CHATTER, "¡Gracias!|Merci !|Danke!|Valeu|谢谢你们！|なるほどwww|감사해요"),
        (ReplyKind.PAUSE, "Espera|Attendez|Moment mal|Peraí|请稍等一下。|待って！|잠시만"),
        (
            ReplyKind.EVIDENCE,
            "预算只有４０万。|谢谢 @Bob预算只有40万|予算は300万円です|예산은 3억입니다",
        ),
    ],
)
def test_sure_replies_are_sorted_by_rules(kind, replies):
    assert {each: sure_kind(each) for each in replies.split("|")} == dict.fromkeys(
        replies.split("|"), kind
    )


def test_a_lead_in_of_a_few_characters_is_no_fact():
    assert likely_kind("顺便问下，为什么不选方案B？") is ReplyKind.QUESTION
    assert likely_kind("供应商已经倒闭了，我们怎么办？") is ReplyKind.EVIDENCE
