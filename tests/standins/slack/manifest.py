"""An app manifest's fields and limits. What is not listed here is refused."""

from tests.standins.slack.blocks import FLAG, Shape, among, expect, many, string

NAMES = many(string(50), 100)
EVENT_SCOPES = {
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
}


def address(*schemes):
    def check(value, path):
        string(2500)(value, path)
        expect(value.startswith(schemes), path, f"must start with one of {schemes}")

    return check


URL = address("http://", "https://")
SHORTCUT = Shape(
    {
        "name": string(24),
        "type": among("message", "global"),
        "callback_id": string(255),
        "description": string(150),
    }
)
COMMAND = Shape(
    {"command": string(32, 2), "description": string(2000)},
    {"url": URL, "usage_hint": string(1000), "should_escape": FLAG},
)
TABS = ("home_tab_enabled", "messages_tab_enabled", "messages_tab_read_only_enabled")
SWITCHES = ("socket_mode_enabled", "org_deploy_enabled", "token_rotation_enabled")
MANIFEST = Shape(
    {
        "display_information": Shape({"name": string(35)}, {"description": string(140)}),
        "features": Shape(
            {"bot_user": Shape({"display_name": string(80)}, {"always_online": FLAG})},
            {
                "app_home": Shape({}, dict.fromkeys(TABS, FLAG)),
                "shortcuts": many(SHORTCUT, 10),
                "slash_commands": many(COMMAND, 50),
            },
        ),
        "oauth_config": Shape(
            {"scopes": Shape({"bot": NAMES})}, {"redirect_urls": many(address("https://"), 1000)}
        ),
        "settings": Shape(
            {
                "event_subscriptions": Shape({"bot_events": NAMES}, {"request_url": URL}),
                "interactivity": Shape({"is_enabled": FLAG}, {"request_url": URL}),
            },
            dict.fromkeys(SWITCHES, FLAG),
        ),
    }
)


def check_manifest(manifest):
    MANIFEST(manifest, "manifest")
    settings, scopes = manifest["settings"], manifest["oauth_config"]["scopes"]["bot"]
    for event in EVENT_SCOPES.keys() & settings["event_subscriptions"]["bot_events"]:
        expect(EVENT_SCOPES[event] in scopes, event, f"needs {EVENT_SCOPES[event]}")
    if not settings.get("socket_mode_enabled"):
        for name in ("event_subscriptions", "interactivity"):
            expect("request_url" in settings[name], name, "needs a request_url, or Socket Mode")
        for command in manifest["features"].get("slash_commands", []):
            expect("url" in command, command["command"], "needs a url, or Socket Mode")
