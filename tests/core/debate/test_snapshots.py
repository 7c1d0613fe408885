"""A state that is moved on from an earlier one is the state that a fresh fold gives."""

from council_core.domain.debate.fold import fold
from council_core.services.snapshots import folded


async def test_a_log_whose_old_entry_was_rewritten_is_folded_anew(open_room):
    room = await open_room(templates=True)
    await room.seat()
    earlier = await room.decide(rounds=0)
    first, *rest = earlier.entries
    reworded = first.event.model_copy(update={"question": "Erased?"})
    entries = [first.model_copy(update={"event": reworded}), *rest]

    assert folded(earlier.id, earlier.entries, earlier) is earlier
    assert folded(earlier.id, entries, earlier) == fold(earlier.id, entries) != earlier
