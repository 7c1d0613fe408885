import pytest

from council_core.domain.debate.values import PassageKind
from council_storage.knowledge import partitions, ranking, search
from tests.standins.embedder import TopicEmbedder
from tests.storage.knowledge.library import ADA, BOARD, ELSEWHERE, GENERAL, LEGAL, filler


async def test_a_fact_is_found_with_its_page_and_nothing_irrelevant(library):
    document = await library.add(*filler(39), "The warehouse lease expires in March.")

    recall = await library.ask("When do our leases expire?")

    (passage,) = recall.passages
    assert (passage.document, passage.title) == (document.id, "notes.pdf")
    assert (passage.kind, passage.locator) == (PassageKind.DOCUMENT, "page 40")
    assert recall.caveat is None
    assert await library.find("Should we hire a violinist?") == []


async def test_one_stray_word_of_a_long_question_is_not_relevance(library):
    await library.add("The canteen serves soup on Friday.")
    assert await library.find("Should we ship the billing rewrite on Friday despite bugs?") == []


@pytest.mark.parametrize("offset", [0, 2])
async def test_a_paraphrase_is_found_whatever_the_models_range_of_cosines(another, offset):
    library = another(TopicEmbedder(offset=offset))
    await library.add("The automobile is blue.", "Wages rose.", "Tulips bloom early.")
    assert await library.find("Which car?") == ["The automobile is blue."]


async def test_a_match_by_both_words_and_meaning_comes_first(library):
    await library.add("The automobile is blue.", "Insurance is dear.", "Vehicle insurance is due.")
    found = await library.find("car insurance")
    assert (found[0], len(found)) == ("Vehicle insurance is due.", 3)


async def test_at_most_twelve_related_passages_come(library):
    await library.add(*filler(30))
    assert len(await library.find("gardening")) == 12


async def test_each_script_is_found_by_its_words(another):
    library = another()
    wanted = {
        "cafe resume": "Le café a reçu un résumé.",
        "ZÜRICH Straße": "Zurich strasse",
        "lodz": "Biuro w Łodzi i Łódź",
        "数据库什么时候迁移": "我们决定明年迁移数据库到云端。",
        "猫": "办公室里有一只猫在睡觉。",
        "サーバー": "来月ｻｰﾊﾞｰを交換します。",
        "예산": "내년 예산은 줄어듭니다.",
        "งบประมาณ": "บริษัทลดงบประมาณปีหน้า",
        "बजट": "अगले साल का बजट कम है।",
        "ميزانية": "مِيزَانِيَّة العام",
        "бюджет": "БЮДЖЕТ сокращён.",
        "1250": "We sold 1,250 units.",
    }
    await library.add(*wanted.values())
    assert {query: await library.find(query) for query in wanted} == {
        query: [text] for query, text in wanted.items()
    }


async def test_an_identifier_beats_its_parts(another):
    library = another()
    await library.add("INC-17 cost 4821.", "See INC-4821 for the cause of the slow checkout.")
    assert (await library.find("inc-4821"))[0].startswith("See INC-4821")


async def test_search_syntax_is_only_ever_words(library):
    await library.add("Kiwis ripen slowly.")
    await library.add("Kiwis are secret.", place=BOARD)
    hostile = [
        '"',
        "'",
        "*",
        "NOT",
        "AND (",
        "NEAR(",
        "terms:",
        ":* | !",
        "\\",
        "^-",
        "\0",
        "\ud800",
    ]
    for syntax in [*hostile, "'); DROP TABLE knowledge_passages; --", "%_", "x" * 9000]:
        assert await library.find(f"kiwis ripen {syntax}") == ["Kiwis ripen slowly."]
        assert await library.find(syntax) == []
    assert await library.find("") == []


async def test_the_passage_with_every_word_is_found_though_each_is_common(another, monkeypatch):
    for module in (ranking, search):
        monkeypatch.setattr(module, "COMMON", 5)
    library = another()
    apart = [*filler(10, "apples"), *filler(10, "pears")]
    await library.add(*apart, "Apples with pears.", *apart)
    assert (await library.find("apples pears"))[0] == "Apples with pears."


async def test_what_is_private_is_found_only_there(library):
    await library.add("Salary bands are public.")
    await library.add("Salary freeze is planned.", place=BOARD)
    await library.decisions.remember(BOARD, ADA, "d1", "Freeze?", "Salary freeze approved.")
    await library.embed_missing()

    for query in ("salary", "wages"):
        assert len(await library.find(query, BOARD)) == 3
        for place in (GENERAL, LEGAL):
            assert await library.find(query, place, follows="d1") == ["Salary bands are public."]


async def test_another_workspace_finds_nothing_even_by_id(library):
    document = await library.add("Salary bands.")
    evidence = await library.add("Salary survey.", debate="now")
    await library.decisions.remember(GENERAL, ADA, "d1", "Raise?", "Salary raised.")

    assert await library.find("salary", ELSEWHERE, evidence=[evidence.id], follows="d1") == []
    assert await library.passages(ELSEWHERE.workspace, document.passage_ids(1)) == []
    assert await library.documents(ELSEWHERE, document.id) == []


async def test_evidence_is_found_only_by_its_debate_and_only_while_it_stands(library):
    evidence = await library.add("The outage lasted a day.", debate="now")

    assert evidence.kind is PassageKind.EVIDENCE
    assert await library.find("outage", evidence=[evidence.id]) == ["The outage lasted a day."]
    assert await library.find("outage") == []
    assert await library.find("outage", debate="other", evidence=[evidence.id]) == []
    assert await library.documents(GENERAL) == []


async def test_short_evidence_comes_whole_and_first_with_no_matching_word(library):
    await library.add("Kiwis ripen slowly.")
    evidence = await library.add(*filler(60), debate="now")
    found = await library.find("kiwis", evidence=[evidence.id])
    assert (set(found[:60]), found[60:]) == (set(filler(60)), ["Kiwis ripen slowly."])


async def test_long_evidence_is_ranked_and_crowds_out_no_other_document(another):
    library = another()
    best = "Kiwis ripen in cold storage."
    long = await library.add(*filler(150, "kiwis in storage"), best, debate="now")
    short = await library.add("Preface.", "A word on kiwis.", debate="now")
    unrelated = await library.add("Tulips bloom.", debate="now")

    found = await library.find("kiwis cold storage", evidence=[unrelated.id, short.id, long.id])

    assert found[:3] == [best, "A word on kiwis.", "Tulips bloom."]
    assert len(set(found)) == len(found) == 60


async def test_a_follow_up_always_knows_the_last_decision_once(library):
    await library.decisions.remember(GENERAL, ADA, "d1", "Which database?", "Use Postgres.")
    assert await library.find("And the budget?") == []
    assert await library.find("And the budget?", follows="d1") == ["Use Postgres."]
    assert await library.find("database", follows="d1") == ["Use Postgres."]


async def test_a_revised_brief_replaces_the_first_and_its_own_debate_sees_neither(library):
    await library.decisions.remember(GENERAL, ADA, "d1", "Which database?", "Use Postgres.")
    await library.decisions.remember(GENERAL, ADA, "d1", "Which database?", "Use SQLite.")
    await library.embed_missing()

    assert await library.find("database") == ["Use SQLite."]
    assert await library.find("database", debate="d1", follows="d1") == []


async def test_passages_come_in_the_order_asked(library):
    first, second = (await library.add("One.", "Two.")).passage_ids(2)
    found = await library.passages(GENERAL.workspace, [second, "gone-0", first])
    assert [passage.text for passage in found] == ["Two.", "One."]


async def test_documents_are_listed_by_title_or_id_where_they_can_be_seen(library):
    plan = await library.add("One.", title="ÉTÉ plan 100%")
    secret = await library.add("Two.", title="Merger plan", place=BOARD)
    await library.decisions.remember(GENERAL, ADA, "d1", "A plan?", "Yes.")

    assert await library.documents(BOARD, "PLAN") == [secret, plan]
    assert await library.documents(BOARD, limit=1) == [secret]
    assert await library.documents(BOARD, "%") == await library.documents(BOARD, "été") == [plan]
    assert await library.documents(GENERAL, plan.id.upper()) == [plan]
    assert await library.documents(GENERAL, secret.id) == []


async def test_shelves_that_share_a_tag_still_keep_their_secrets(another, monkeypatch):
    monkeypatch.setattr(partitions, "_TAG", 0)
    library = another()
    await library.add("Kiwis ripen slowly.")
    await library.add("Kiwis are secret.", place=BOARD)
    await library.add("Kiwis are theirs.", place=ELSEWHERE)
    assert await library.find("kiwis") == ["Kiwis ripen slowly."]
