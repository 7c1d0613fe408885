"""Under the pseudo-locale, a plain-ASCII word is one of ours that missed the catalogues."""

import re

from council_adapters.terminal import commands
from council_core.commands import COMMANDS
from council_core.language import PSEUDO, speaking
from council_core.presentation.messages import message
from tests.scripts import asking
from tests.standins.models.script import Failure

QUESTION, PROPOSAL, FACT = "Выпускаем в пятницу?", "Заморозить функции", "Тест упал при 2000"
SHIP, WAIT = "Выпустить", "Подождать"
MEMBERS = {"Алла": "analyst", "Борис": "optimist", "Вера": "critic"}
_NOT_OURS = re.compile(
    r"Call \d+ gives this [\w ]+?\."  # The model stand-in's.
    r"|\b(?:Ann|Ben|Howard Marks|Operator|"
    r"openai/\S+|COUNCIL_\w+|OPENAI_API_KEY|(?:council )?export)\b"
)


def untranslated(text):
    for debate_id in re.findall(r"·\s+([a-z2-9]{10})\b", text):
        text = text.replace(debate_id, "")
    return set(re.findall(r"\b[A-Za-z]{2,}\b", _NOT_OURS.sub("", " ".join(text.split()))))


def label(key):
    with speaking(PSEUDO):
        return message(key)


def argue(model):
    """The question is in the pseudo-locale, two members differ from the third, and one checks."""

    def view(call):
        return WAIT if call.member == "Вера" else SHIP

    quote = {"ref": "E1", "quote": FACT}
    model.on("frame", always=True).answer(language=PSEUDO, options=[SHIP, WAIT], criteria=["риск"])
    model.on("turn", always=True).answer(
        answer=view,
        reasoning=lambda call: f"Довод {call.number}.",
        sources=[quote, {"ref": "own knowledge", "quote": "Так бывает"}],
        checks=asking("compute", "1200 * 12", subject="За год"),
    )
    model.on("ballot", always=True).answer(choice=view)
    model.on("brief").answer(summary="Это стоит 14400 в год.", sources=[quote], risks=["Сбой"])
    model.on("vote", always=True).answer(language=PSEUDO)


async def test_a_debate_and_a_vote_are_in_the_questions_language_and_not_the_servers(stage):
    argue(stage.model)
    held = stage.model.on("turn", member="Вера").hold(before_headers=True)
    await stage.ann.command(stage.channel, "create", name="Совет", topic="Выпуски")
    for name, role in MEMBERS.items():
        await stage.ann.command(stage.channel, "add", name=name, role=role, perspective="сроки")
    before = set(stage.channel.messages)

    thread = await stage.deliberate(QUESTION, rounds=1)
    await held.reached()
    await stage.sees(thread, SHIP, WAIT, "Алла")
    await stage.ben.say(thread, FACT)
    brief = await stage.sees(thread, label("BRIEF.heading"), label("SECTION.risks"))
    await stage.settled()
    details = await stage.ben.press(brief, label("BUTTON.details"))
    await stage.ann.command(stage.channel, "vote", proposal=PROPOSAL)
    vote = await stage.sees(stage.channel, PROPOSAL, "Алла")
    await stage.ben.press(vote, label("BUTTON.cast_reject"))
    await stage.chat.until(lambda: label("VOTE.people") in vote.text)

    for shown in ("E1", "C1", "14.400"):
        await stage.sees(thread, shown)
    assert {thread.starter, vote}.isdisjoint(before)
    posts = [thread.starter, *(m for m in thread.messages if not m.deleted), details, vote]
    text = " ".join(" ".join([post.text, *post.buttons]) for post in posts)
    # The introduction may go out before the language is known, and an edit cannot rename a post.
    [introduction, *_] = [m for m in thread.messages if label("BUTTON.ask_member") in m.buttons]
    others = {post.author for post in thread.messages if post is not introduction}
    names = " ".join(others - {thread.starter.author})
    assert untranslated(f"{text} {names}") == set()
    assert stage.chat.refusals == []


async def test_the_terminal_shows_a_debate_and_a_vote_in_it(open_room, model, pipe_in, capfd):
    argue(model)
    model.on("convene").answer(language=PSEUDO, options=[SHIP, WAIT])
    ctx = (await open_room(COUNCIL_LANGUAGE=PSEUDO)).context(commands.operator())
    with pipe_in() as typed:
        typed.write(f"{FACT}\n".encode())

    for name, given in {
        "deliberate": {"question": QUESTION},
        "vote": {"proposal": PROPOSAL},
    }.items():
        assert await commands.run(ctx, COMMANDS[name], given, as_json=False) == 0

    text = "".join(capfd.readouterr())
    assert all(each in text for each in (FACT, "C1", label("BRIEF.heading"), PROPOSAL))
    assert untranslated(text) == set()


async def test_exports_and_a_models_failure_are_in_it(open_room, model):
    room = await open_room(COUNCIL_LANGUAGE=PSEUDO)
    model.on("turn", member="Борис", always=True).fail(Failure.RESET)
    argue(model)
    await room.run("create", name="Совет", topic="Выпуски")
    for name, role in MEMBERS.items():
        await room.run("add", name=name, role=role, perspective="сроки")
    debate = await room.decide(QUESTION, rounds=0)
    await room.run("decide", debate=debate.id, option=SHIP, when="in 6 weeks")
    await room.run("outcome", debate=debate.id, result=WAIT)

    for name, kind in [("export", "markdown"), ("export", "brief"), ("history", "csv")]:
        text = (await room.run(name, format=kind)).file.content.replace("\\", "")
        assert QUESTION in text
        assert (label("MODEL_FAULT.broken") in text) or kind != "markdown"
        assert untranslated(re.sub(rf"(?s)```.*?```|{debate.id}", "", text)) == set()


def test_a_demonstration_is_in_the_settings_language(council, monkeypatch):
    monkeypatch.setenv("COUNCIL_LANGUAGE", PSEUDO)

    debated = council("deliberate", QUESTION, stdin=f"{FACT}\n")
    ran = [debated, council("vote", PROPOSAL), council("quick", QUESTION)]

    assert [each.status for each in ran] == [0, 0, 0]
    assert all(each in debated.out for each in (FACT, label("BRIEF.heading")))
    assert untranslated("".join(each.out + each.err for each in ran)) == set()
