"""What only one person reads is in their language, and what all read is in the place's."""

from council_core.language import PSEUDO

NO_CATALOGUE = "lt"


async def test_private_answers_follow_the_person_and_public_ones_the_server(stage):
    channel, english, other = stage.channel, stage.ann, stage.ben
    other.locale = NO_CATALOGUE
    await stage.root.command(channel, "config", language=PSEUDO)

    assert "Ñó çóúñçíľš ýéţ" in (await english.command(channel, "list")).text
    assert "No debates yet" in (await english.command(channel, "history")).text
    assert "There is no council" in (await english.command(channel, "show", council="x")).text
    assert "Ñó đéƀáţéš ýéţ" in (await other.command(channel, "history")).text
    assert "Ţĥéŕé íš ñó çóúñçíľ" in (await other.command(channel, "show", council="x")).text


async def test_a_public_answer_in_a_thread_follows_its_debate_and_a_form_the_person(stage):
    stage.ben.locale = NO_CATALOGUE
    thread = await stage.deliberate()
    brief = await stage.brief(thread)
    await stage.root.command(stage.channel, "config", language=PSEUDO)

    [offer] = [m for m in thread.messages if "Keep this council" in m.buttons]
    kept = await stage.ben.press(offer, "Keep this council")
    form = (await stage.ben.press(brief, "We decided")).form

    assert "It is now the current council" in kept.text
    assert form.title == "Đéçíđé"
