"""The room in other languages. Under the pseudo-locale, a plain-ASCII word is untranslated."""

import re

from playwright.async_api import expect

from council_core.domain.councils import library
from council_core.language import PSEUDO, available, own_name
from tests.browser.chromium import DESKTOP, SMALL_PHONE
from tests.browser.visitor import OPERATOR, assert_usable, brief, close_dialog, link, press, region
from tests.room import FastClock
from tests.scenarios.test_languages import (
    FACT,
    MEMBERS,
    PROPOSAL,
    QUESTION,
    SHIP,
    argue,
    label,
    untranslated,
)

NAMES = {"Council", "Markdown", "JSON", "UTC", *map(own_name, available())}
"""Those of the product, two formats and a time zone, and each language's name for itself."""

# It keeps whatever the page has ever said, to eyes or to screen readers, however briefly.
_LISTEN = """
    window.said = new Set();
    const LABELS = ["aria-label", "title", "placeholder", "alt"];
    const partsOf = root => [root, ...root.querySelectorAll(":not(noscript, code)")];
    window.wordsOf = root => partsOf(root).flatMap(part => [
        ...LABELS.map(name => part.getAttribute(name) ?? ""),
        ...[...part.childNodes].map(node => node.nodeType == Node.TEXT_NODE ? node.data : ""),
    ]);
    new MutationObserver(() => wordsOf(document.documentElement).forEach(each => said.add(each)))
        .observe(document, {subtree: true, childList: true, characterData: true, attributes: true});
"""


async def listen(open_page, url, screen):
    page = await open_page("about:blank", screen)
    await page.add_init_script(_LISTEN)
    await page.goto(url)
    return page


def missed(texts):
    thinkers = " ".join(role.after or "" for role in library.roles().values())
    return untranslated(" | ".join(texts)) - NAMES - set(re.findall(r"\w+", thinkers))


async def seat(site):
    await site.command("create", name="Совет", topic="Выпуски")
    for name, role in MEMBERS.items():
        await site.command("add", name=name, role=role, perspective="сроки", weight=2)


async def open_each_form(page):
    for opener in await page.locator("main [aria-haspopup=dialog]").all():
        await opener.click()
        await close_dialog(page)


async def test_a_whole_debate_and_every_page_have_no_untranslated_word(open_site, model, open_page):
    clock = FastClock()
    site = await open_site(templates=False, clock=clock, COUNCIL_LANGUAGE=PSEUDO)
    await site.room.engine.models.ready()
    await seat(site)
    argue(model)
    held = model.on("turn", member="Вера").answer(reasoning="Думаю. " * 30).hold()
    # No catalogue is in Lithuanian, so this browser gets the server's language.
    page = await listen(open_page, site.url, {**SMALL_PHONE, "locale": "lt"})
    await page.get_by_label(label("UI.token_or_link")).fill(site.token)
    await page.keyboard.press("Enter")
    await page.get_by_role("textbox").fill(QUESTION)
    await press(page, label("UI.ask"))

    await held.reached()
    await expect(page.get_by_role("article", name="Алла")).to_contain_text(SHIP)
    await open_each_form(page)
    await page.get_by_role("textbox").fill(FACT)
    await press(page, label("UI.send"))
    await page.get_by_role("article", name=label("UI.the_brief")).wait_for()
    await press(page, label("BUTTON.poll"))
    await page.get_by_role("dialog").get_by_role("textbox").fill(PROPOSAL)
    await press(page, label("UI.call_vote"))
    await press(page.get_by_role("dialog"), label("BUTTON.cast_reject"))
    await expect(page.get_by_role("dialog")).to_contain_text(label("VOTE.people"))
    await close_dialog(page)
    await open_each_form(page)
    for shown in ("E1", "C1", "14.400", PROPOSAL):
        await expect(region(page, label("UI.the_debate"))).to_contain_text(shown)
    await assert_usable(page)

    debate = page.url.rpartition("=")[2]
    await site.command("decide", debate=debate, option=SHIP, owner="Ben", when="tomorrow")
    await site.command("role", name="Хранитель", brief="Кто владелец?")
    await site.command("learn", text="Запас")
    answer = (await site.command("quick", question=QUESTION)).json()["debateId"]
    clock.skip(3 * 86_400)
    for place, shown in {
        "page=ask": label("UI.recent"),
        "page=history": label("UI.due"),
        "page=councils": label("UI.track_record"),
        "page=roles": "Хранитель",
        "page=documents": "Запас",
        "page=usage": label("UI.today"),
        "page=settings": label("UI.pace"),
        f"answer={answer}": label("BUTTON.debate_this"),
        f"debate={debate}": label("UI.review_question"),
        "debate=ничего": label("UI.cannot_open"),
    }.items():
        await page.evaluate("place => location.hash = place", place)
        await page.locator("main").get_by_text(shown).first.wait_for()
        await open_each_form(page)
        await assert_usable(page)

    said = await page.evaluate("[...said]")
    assert {label("UI.due"), label("UI.member_thinking"), label("UI.role_base")} <= set(said)
    assert missed(each.replace(answer, "") for each in said) == set()
    await expect(page.locator("html")).to_have_attribute("lang", PSEUDO)


async def test_a_debate_has_its_own_language_and_the_page_has_the_readers(
    open_site, model, open_page
):
    site = await open_site(templates=False)
    await seat(site)
    argue(model)
    framing = model.on("frame").answer(language=PSEUDO, options=[SHIP], criteria=["риск"]).hold()
    debate = await site.start(question=QUESTION, rounds=0)
    page = await listen(open_page, link(site, debate), DESKTOP)
    feed = region(page, "The debate").locator("> div")
    await expect(feed).to_have_attribute("lang", "en")

    framing.release()
    await page.get_by_role("article", name=label("UI.the_brief")).wait_for()
    await expect(feed).to_have_attribute("lang", PSEUDO)
    assert missed(await feed.evaluate("feed => wordsOf(feed)")) == set()
    await expect(page.get_by_role("status")).to_have_text("Complete")
    await press(page, label("BUTTON.we_decided"))
    await expect(page.get_by_role("dialog")).to_contain_text("What did you decide?")

    for locale in (PSEUDO, "lt"):
        page = await open_page(link(site), {**DESKTOP, "locale": locale})
        await expect(page.get_by_role("heading", level=1)).to_have_text(label("UI.ask_title"))
        await site.command("config", language=PSEUDO)


async def test_right_to_left_words_run_from_the_right(open_site, model, open_page):
    question, option = "האם לשחרר את API 2 ביום שישי?", "לשחרר היום!"
    speech, summary, risk = "הבדיקות עברו.", "אין סיבה לחכות.", "המתחרה יקדים אותנו."
    site = await open_site(templates=False)
    await site.room.seat({"דנה": "analyst"}, by=OPERATOR)
    model.on("frame").answer(language="he", options=[option, "לחכות"])
    model.on("turn", always=True).answer(answer=option, reasoning=speech)
    model.on("ballot", always=True).answer(choice=option)
    model.on("brief").answer(summary=summary, risks=[risk])
    page = await open_page(link(site, await site.decide(question=question, rounds=0)))
    feed = region(page, "The debate")

    await expect(brief(page)).to_contain_text("Recommendation")
    for words in (question, speech, summary, risk):
        line = feed.get_by_text(words, exact=True)
        await expect(line).to_have_css("direction", "rtl")
        assert await line.evaluate(_GAP_ON_THE_RIGHT) < 1, words
    await expect(feed.get_by_role("listitem").filter(has_text=risk)).to_have_css("direction", "rtl")
    await expect(feed.locator("[lang=he]").filter(has_text=speech)).to_be_visible()
    await expect(region(page, "Members")).to_contain_text(f"Voted: \u2068{option}\u2069")
    await assert_usable(page)


_GAP_ON_THE_RIGHT = """line => {
    const words = new Range();
    words.selectNodeContents(line);
    return line.getBoundingClientRect().right - words.getBoundingClientRect().right;
}"""
