"""Revision 0002, on rows as release 0.1.0 wrote them."""

import json
from contextlib import contextmanager

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from council_core.domain.councils.library import roles
from council_core.domain.people import Surface
from council_core.presentation.messages import explain
from council_storage.columns import AnyText
from council_storage.schema import MIGRATIONS
from tests.databases import postgres_database
from tests.refusals import refused
from tests.room import caller

WORKSPACE = "slack:T1"
PUBLIC = caller(surface=Surface.SLACK, workspace=WORKSPACE, channel="C1")
PRIVATE = caller(surface=Surface.SLACK, workspace=WORKSPACE, channel="G1", private_to="G1")
AWKWARD = [
    'it\'s "50%" :name \\n\n🙂 数',
    "a NUL \0 inside",
    "half \ud83d an emoji",
    "\ufdd0\U000f0000",
]


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'old.db'}"
    else:
        with postgres_database() as postgres:
            yield postgres


@contextmanager
def first_release(url):
    """Makes the first schema, and yields a function that adds a row to one of its tables."""

    def insert(table, **row):
        columns = (sa.column(k, AnyText if isinstance(v, str) else None) for k, v in row.items())
        connection.execute(sa.table(table, *columns).insert().values(row))

    address = sa.make_url(url)
    if address.get_backend_name() != "sqlite":
        address = address.set(drivername="postgresql+psycopg")
    with sa.create_engine(address, poolclass=sa.NullPool).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        yield insert


def member(name, choice, reason, *, absent=False):
    seat = {"id": name.lower(), "name": name, "role": roles()["analyst"].model_dump()}
    seat |= {"perspective": "costs", "weight": 2.0, "model": "openai/local", "colour": "#e84c3d"}
    vote = {"voter": seat["id"], "choice": choice, "weight": 2.0, "confidence": 0.7}
    return {"seat": seat, "vote": None if absent else vote, "reason": reason}


def proposal(id, text="Freeze features", private_to=None):
    body = {
        "id": id,
        "text": text,
        "council": text,
        "voting": "weighted",
        "proposer": {"id": "ann", "name": text},
        "private_to": private_to,
        "votes": [
            member("Alice", "approve", text),
            member("Bob", None, "It is not mine to say."),
            member("Carol", None, "The key was refused.", absent=True),
        ],
        "outcome": "approved",
        "margin": 2.0,
        "at": 100.0,
    }
    stored = json.dumps(body, ensure_ascii=False)
    return {"workspace": WORKSPACE, "id": id, "body": stored, "at": 100.0}


def ended_debate(id):
    where = {"workspace": WORKSPACE, "surface": "slack", "channel": "C1", "audience": ""}
    zeros = ("seq", "epoch", "shown", "leased_until", "ticket", "opened_at", "last_at")
    return {"id": id, "status": "complete", **where, **dict.fromkeys(zeros, 0)}


async def test_a_private_vote_keeps_its_members_its_people_and_its_audience(open_room, url):
    with first_release(url) as insert:
        insert("proposals", **proposal("secret", private_to="G1"))
        insert("proposals", **proposal("open"))
        for person, choice in [("ben", "approve"), ("cat", "reject")]:
            insert("proposal_votes", proposal=1, person=person, choice=choice)
    room = await open_room(COUNCIL_DATABASE_URL=url)

    with refused("PROPOSAL_NOT_FOUND"):
        await room.run("cast", PUBLIC, proposal="secret", choice="reject")
    ben = PRIVATE.model_copy(update={"person": caller("Ben").person})
    shown = await room.run("cast", ben, proposal="secret", choice="reject")
    assert shown.title == "Approved: Freeze features"
    assert "**1 approve · 0 reject · 1 abstain** · a lead of 2 once" in shown.text
    assert "**Bob**: abstain (weight 2). It is not mine to say." in shown.text
    assert "**Carol**: absent. The key was refused." in shown.text
    assert shown.fields[0].text == "0 approve · 2 reject · 0 abstain"
    assert (await room.run("details", PUBLIC, debate="open")).fields == ()
    # Their messages were posted long ago.
    assert await room.app.threads.unsettled(Surface.SLACK, room.engine.clock.now()) == []


async def test_any_text_comes_through_as_it_was(open_room, url):
    with first_release(url) as insert:
        for number, text in enumerate(AWKWARD, 1):
            insert("proposals", **proposal(f"vote{number}", text))
            insert("proposal_votes", proposal=number, person=text, choice="reject")
            insert("debates", **ended_debate(f"debate{number}"))
            asked = {"question": "Ship?", "starter": "ann", "starter_name": "Ann"}
            outcome = text if number > 1 else "None of them"
            insert("summaries", debate=number, verdict=text, outcome=outcome, **asked)
    room = await open_room(COUNCIL_DATABASE_URL=url)

    log = room.engine.storage.log
    for number, text in enumerate(AWKWARD, 1):
        vote, listed = (
            await room.app.debates.load(f"vote{number}"),
            await log.summary(f"vote{number}"),
        )
        assert (vote.opened.question, vote.poll.ballots["alice"].reason) == (text, text)
        assert vote.people_votes == {text: "reject"}
        assert (listed.question, listed.council, listed.starter.name) == (text, text, text)
        debate = await log.summary(f"debate{number}")
        assert explain(debate.verdict) == text
        assert (debate.outcome == debate.verdict) is (number > 1)
    assert (await log.summary("debate1")).outcome.key == "OUTCOME.none"
