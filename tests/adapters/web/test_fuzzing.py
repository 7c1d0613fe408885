"""schemathesis sends what the reference allows, and what it forbids, to every route."""

import asyncio

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error, response_schema_conformance

from tests.adapters.web.site import bearer

EXAMPLES = 4


def fuzz(site, debate, examples):
    schema = schemathesis.openapi.from_url(f"{site.url}/openapi.json")
    statuses = set()
    for operation in (each.ok() for each in schema.get_all_operations()):
        cases = st.one_of(*(operation.as_strategy(mode) for mode in GenerationMode))

        @settings(
            max_examples=examples,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.booleans())
        def send(case, real):
            if real and case.path_parameters:
                case.path_parameters = {"debate": debate}
            if case.query:
                case.query.pop("follow", None)  # It would never end.
            response = case.call(headers=bearer(site.token))
            case.validate_response(
                response, checks=[not_a_server_error, response_schema_conformance]
            )
            statuses.add(response.status_code)

        send()
    return statuses


@pytest.mark.timeout(600)
async def test_every_answer_is_as_the_reference_says_and_none_is_a_server_error(open_site):
    site = await open_site(COUNCIL_FETCH_LINKS=False)
    await site.command("create", name="Board", topic="Releases", preset="panel")
    debate = await site.decide()

    statuses = await asyncio.to_thread(fuzz, site, debate, EXAMPLES)

    assert {200, 400, 404} <= statuses
