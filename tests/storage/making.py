"""Small valid values for the stores to keep."""

from council_core.domain.councils.council import Council
from council_core.domain.councils.tally import Vote, Voting, count
from council_core.domain.debate import events as ev
from council_core.domain.debate.values import Brief
from council_core.domain.people import Payer, Person, Place, Surface
from council_core.ports.ledger import Charge
from council_core.ports.log import After

ADA = Person(id="ada", name="Ada")
HELD = ev.RoundHeld()
STOPPED = ev.Stopped(by=ADA)
REOPENED = ev.Reopened(by=ADA)
WITHDRAWN = ev.RoundWithdrawn(round=1)


def place(**changes):
    return Place(**{"surface": Surface.DISCORD, "workspace": "w", "channel": "c", **changes})


def opened(question="Ship on Friday?", **where):
    return ev.DebateOpened(
        question=question,
        starter=ADA,
        place=place(**where),
        council="Board",
        seats=(),
        voting=Voting.MAJORITY,
        moderator_model=None,
        writer_model=None,
        debate_rounds=1,
        pace=None,
    )


def evidence(text):
    return ev.EvidenceAdded(number=1, author=ADA, text=text)


def briefed(verdict):
    tally = count([Vote(voter="a", choice="yes")], Voting.MAJORITY)
    brief = Brief(
        verdict=verdict, tally=tally, opening_answer=None, summary="", ballots=(), absent={}
    )
    return ev.BriefWritten(brief=brief)


def council(id="c1", name="Board", topic="Design"):
    return Council(id=id, name=name, topic=topic, creator=ADA.id, created_at=1)


def charge(id, *, workspace="w", person=ADA, debate="d", model="m", purpose="turn", at=100.0):
    return Charge(id, Payer(workspace, person, debate), model, purpose, at)


async def begin(storage, debate="d", question="Ship on Friday?", *more, at=1, until=10, **where):
    await storage.log.open(debate, opened(question, **where), more, at=at, until=until)


async def add(storage, debate, *events, at=2):
    head = (await storage.log.heads([debate]))[debate]
    return await storage.log.append(debate, events, at=at, guard=After(head.seq))
