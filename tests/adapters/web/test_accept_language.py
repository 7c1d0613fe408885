"""The API words its answers and its errors as the browser asks."""

from council_core.language import PSEUDO
from tests.adapters.web.site import bearer


async def test_the_most_wanted_language_that_has_a_catalogue_is_used(open_site):
    site = await open_site(COUNCIL_LANGUAGE=PSEUDO)
    for asked, english in {
        "en-US,en;q=0.9": True,
        "lt, en-XA;q=0.2, en;q=0.8": True,
        "en;q=0.5, en-XA": False,
        "lt, en;q=0": False,
        "en;q=lots,,;*": False,
        "": False,
    }.items():
        headers = {"Accept-Language": asked}
        said = [
            (await site.command("list", headers)).json()["text"],
            (await site.command("show", headers)).json()["message"],
            (
                await site.post("/api/actions", json={"action": "list_councils"}, headers=headers)
            ).json()["result"],
            (await site.get("/api/debates", headers=headers | bearer("x"))).json()["message"],
        ]
        assert ["ţ" not in each and "š" not in each for each in said] == [english] * 4, asked


async def test_a_browser_with_no_catalogue_gets_its_workspaces_language(site):
    await site.command("config", language=PSEUDO)

    refused = await site.command("show", {"Accept-Language": "lt"})

    assert refused.json()["error"] == "COUNCIL_NOT_FOUND"
    assert refused.json()["message"].startswith("Ţĥéŕé íš ñó")
