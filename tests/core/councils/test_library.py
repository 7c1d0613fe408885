from pathlib import Path

import emoji
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_core.domain.councils.library import (
    find_preset,
    find_role,
    fit_roles,
    presets,
    role_key,
    roles,
    similar_roles,
)
from council_core.domain.councils.roles import BaseRole, Role

SCEPTICS = {"critic", "pessimist", "devil_advocate"}
KEYWORDS = [keyword for role in roles().values() for keyword in role.keywords]
QUESTIONS = {
    "Should I quit my job for a lower salary?": "career_planner",
    "How do I negotiate a raise?": "negotiator",
    "Should we bootstrap or raise a seed round?": "investor",
    "Is it time to pivot our start-up?": "founder",
    "Should we split the monolith into microservices?": "software_architect",
    "Postgres or MongoDB for orders?": "data_engineer",
    "Should we rewrite the backend in Rust?": "maintainer",
    "Should we fine-tune an LLM or use RAG?": "ml_engineer",
    "Are we shipping dark mode or fixing onboarding?": "designer",
    "Should we drop the free tier?": "economist",
    "We are hiring: one senior or two juniors?": "hiring_manager",
    "Should we make employees return to the office?": "people_partner",
    "Pay off the mortgage or invest in index funds?": "financial_planner",
    "Should I put my savings into Bitcoin?": "risk_controller",
    "Should we rent or buy a house?": "housing_adviser",
    "Is an apartment cheaper to rent?": "financial_realist",
    "What caused Tuesday's outage?": "human_factors",
    "Can I sue my landlord?": "legal_counsel",
    "Knee surgery or physiotherapy?": "clinician",
    "Should my mother move in with us?": "family_counsellor",
    "Is an MBA worth it?": "educator",
    "Is it ethical to read staff email?": "ethicist",
    "What is the tallest mountain in Africa?": "fact_checker",
    "Do vaccines cause autism?": "fact_checker",
    "Is 1001 a prime number?": "mathematician",
    "Why did the Roman Empire fall?": "historian",
    "I'm burned out. Take a sabbatical?": "wellbeing_coach",
}


def keys(found):
    return [role.key for role in found]


def custom(title):
    return Role(key=role_key(title), title=title, focus="wine", brief="Ask about the menu.")


def test_each_base_role_is_its_own_base():
    assert [roles()[base].base for base in BaseRole] == list(BaseRole)


@pytest.mark.parametrize("role", roles().values(), ids=list(roles()))
def test_a_role_is_concise_findable_and_documented(role):
    assert 45 <= len(role.brief.split()) <= 70
    assert find_role(role.key) == find_role(role.title) == role
    assert role.title in (Path(__file__).parents[3] / "docs/roles.md").read_text("utf-8")


def test_each_role_has_its_own_simple_emoji():
    faces = [role.emoji for role in roles().values()]
    assert len(set(faces)) == len(faces)
    for face in faces:
        assert len(face.removesuffix("\ufe0f")) == 1
        assert emoji.EMOJI_DATA[face]["E"] <= 12


def test_thinkers_are_methods_and_never_impersonated():
    thinkers = [role for role in roles().values() if role.after]
    assert len(thinkers) >= 10
    for role in thinkers:
        assert f"never speak as or quote {role.after}" in role.brief
        assert find_role(role.after) == role


@pytest.mark.parametrize("preset", presets().values(), ids=list(presets()))
def test_a_preset_seats_sceptics_and_others(preset):
    assert 4 <= len({seat.name for seat in preset.seats}) == len(preset.seats) <= 5
    assert {roles()[seat.role].base in SCEPTICS for seat in preset.seats} == {True, False}


def test_the_panel_spans_four_model_families():
    assert [(seat.role, seat.family, seat.colour) for seat in presets()["panel"].seats] == [
        ("analyst", "gpt", "#e84c3d"),
        ("researcher", "opus", "#3d7ee8"),
        ("reasoner", "gemini", "#38b06f"),
        ("critic", "llama", "#c9a84c"),
    ]


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("Devil's Advocate", "devil_advocate"),
        ("Devil’s advocate", "devil_advocate"),
        ("devils-advocate", "devil_advocate"),
        (" domain  expert ", "domain_expert"),
        ("⚖️ Critic", "critic"),
        ("ＳＲＥ", "reliability_engineer"),
        ("Munger", "inversion"),
        ("C++ Guru", "c++_guru"),
        ("Главный Врач", "главный_врач"),
        ("वित्त सलाहकार", "वित्त_सलाहकार"),
        ("🦊", "🦊"),
        ("  ", ""),
    ],
)
def test_spellings_become_keys(spelling, key):
    assert role_key(spelling) == role_key(key) == key


def test_custom_roles_are_found_but_never_shadow_the_library():
    saved = [custom("Wine Buyer"), custom("Critic")]
    assert find_role("wine-buyer", saved) == saved[0]
    assert find_role("critic", saved) == roles()["critic"]
    assert find_role("wizard", saved) is None


def test_presets_are_found_as_people_spell_them():
    assert find_preset("Start-up").key == "startup"
    assert find_preset("personal finance").key == "personal_finance"
    assert find_preset("") is None


def test_near_misses_get_suggestions():
    assert keys(similar_roles("analist"))[0] == "analyst"
    assert keys(similar_roles("financial")) == ["financial_realist", "financial_planner"]
    assert keys(similar_roles("somelier", [custom("Sommelier")])) == ["sommelier"]
    assert similar_roles("zzzz") == similar_roles("") == []


@pytest.mark.parametrize(("question", "expected"), QUESTIONS.items())
def test_a_question_gets_its_specialist(question, expected):
    assert expected in keys(fit_roles(question))


@pytest.mark.parametrize("question", ["", "猫を飼うべき？", "Should we paint the rapid taxi?"])
def test_without_a_whole_keyword_the_council_is_general(question):
    assert keys(fit_roles(question)) == ["analyst", "optimist", "critic", "second_order_thinking"]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(KEYWORDS)).map(" ".join))
def test_any_question_gets_a_small_council_that_can_disagree(question):
    council = fit_roles(question)
    assert 4 <= len(set(keys(council))) == len(council) <= 5
    assert {role.base in SCEPTICS for role in council} == {True, False}
