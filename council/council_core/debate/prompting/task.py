"""One thing that a speaker is asked, and the prompt that asks it within a model's window.

A prompt runs from what changes least to what changes most, so that providers can cache its start:
the rules, the question and its sources, the debate so far, and the instructions.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic

from council_core.debate.prompting.checks import results
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.selection import Selection
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.tokens import tokens_in
from council_core.ports.models import Message, ModelProfile
from council_core.services.model_calls.output_schema import A, Form
from council_core.text import paragraphs

MOST_FOR_SOURCES = 50_000
FOR_INSTRUCTIONS, FOR_EACH_TURN = 1500, 550
"""Tokens that the sources leave for the rest of a prompt, where the window allows."""
FOR_THE_ANSWER = 1600


@dataclass(frozen=True)
class Task(Generic[A]):
    form: Form[A]
    instructions: str
    template: Callable[[], A]
    """Gives the answer when no model is configured."""
    history: Callable[[int], str] = lambda tokens: ""
    """Gives the debate so far, in at most so many tokens if it can."""
    repeated: bool = False
    """Other calls in the debate have this form, so the start of the prompt is worth caching."""
    every_choice: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Where the form's choices differ between those calls, all that any of them offers."""
    researches: bool = False
    follow_up: Sequence[Message] = ()

    def sent_back(self, answer: str, complaint: str) -> "Task[A]":
        """Returns the same task, with an answer to it and what was wrong with that."""
        return replace(self, follow_up=(Message("assistant", answer), Message("user", complaint)))


@dataclass(frozen=True)
class Prompt(Generic[A]):
    messages: Sequence[Message]
    form: Form[A]
    selection: Selection
    tokens: int


def room_in(profile: ModelProfile) -> int:
    """Returns how many tokens a prompt may take, leaving room to think and to answer."""
    quarter = profile.window // 4
    return profile.window - min(FOR_THE_ANSWER, quarter) - min(profile.thinking_tokens, quarter)


def fit(task: Task[A], sources: PromptSources, profile: ModelProfile, room: int) -> Prompt[A]:
    """Returns the task's prompt, cut down to `room` tokens with its schema, fences and notices."""
    form, instructions = task.form, task.instructions
    # A provider's cache is kept apart for each schema, so there every call gets the widest one.
    steady = task.repeated and profile.caches_prompts
    if steady:
        unasked = ", ".join(f"`{name}`" for name in form.omit)
        instructions = paragraphs(instructions, unasked and prompt("shared.unasked", names=unasked))
        form = replace(form, choices={**form.choices, **task.every_choice}, omit=())
    system = prompt("shared.system")
    schema = json.dumps(_citing(form, []).schema(), separators=(",", ":"))
    fixed = tokens_in(schema, instructions, *(message.text for message in task.follow_up))
    room -= (rules := tokens_in(system))
    checked = results(sources.debate, room // 4)
    fixed += tokens_in(checked.text) if checked.text else 0

    # The sources' share does not depend on the task, if that fits, or calls could share no prefix.
    usual = min(FOR_INSTRUCTIONS + FOR_EACH_TURN * len(sources.debate.seats), room * 3 // 5)
    share = min(room - max(usual, fixed + tokens_in(task.history(0))), MOST_FOR_SOURCES)
    selection = replace(sources.select(share, profile), checks=checked.exhibits)
    every_ref = selection.refs
    if not task.researches:
        selection.research = []
    form = _citing(form, every_ref if steady else selection.refs)

    taken = fixed + selection.tokens + tokens_in(selection.research_text)
    history = task.history(room - taken)
    messages = [
        Message("system", system),
        Message("user", selection.text, selection.images, ends_shared_prefix=task.repeated),
        Message("user", paragraphs(selection.research_text, checked.text, history, instructions)),
        *task.follow_up,
    ]
    return Prompt(messages, form, selection, rules + taken + tokens_in(history))


def _citing(form: Form[A], refs: Sequence[str]) -> Form[A]:
    return replace(form, choices={**form.choices, "sources": refs})
