"""The app as Slack must be told of it: one manifest to paste."""

from council_adapters.chat.commands import ASK_ABOUT, USE_AS_EVIDENCE
from council_adapters.slack import Json

COMMAND = "/council"
SHORTCUT, EVIDENCE_SHORTCUT = "ask_council", "use_as_evidence"
EVENTS_PATH = "/slack/events"
INSTALL_PATH = "/slack/install"
REDIRECT_PATH = "/slack/oauth_redirect"

_SCOPES = {
    "commands": "offer /council and the message shortcuts",
    "chat:write": "post debates",
    "chat:write.customize": "give each member its own name and face",
    "channels:history": "hear replies in public channels",
    "channels:join": "join a public channel when a debate starts there",
    "channels:read": "tell public channels from private ones",
    "groups:history": "hear replies in private channels",
    "groups:read": "see whether it has been invited to a private channel",
    "files:read": "read the files that people share",
    "files:write": "send exports",
    "im:write": "send an export to the person who asked for it",
    "users:read": "know people's names, and who is an admin",
}


def scopes(*, direct_messages: bool) -> dict[str, str]:
    """Returns each scope that the bot uses, and what for."""
    return _SCOPES | ({"im:history": "hear replies in direct messages"} if direct_messages else {})


def manifest(*, public_url: str, socket_mode: bool, oauth: bool, direct_messages: bool) -> Json:
    """Returns the app's manifest. With Socket Mode and no OAuth, `public_url` goes unused."""
    public_url = public_url.rstrip("/")

    def sent_to(key: str) -> dict[str, str]:
        return {} if socket_mode else {key: public_url + EVENTS_PATH}

    events = [
        "app_home_opened",
        "app_uninstalled",
        "message.channels",
        "message.groups",
        "tokens_revoked",
    ]
    events += ["message.im"] if direct_messages else []
    command = {
        "command": COMMAND,
        "description": "Have a council of AI agents debate a decision",
        "usage_hint": "deliberate QUESTION, or help",
        "should_escape": True,
    }
    shortcut = {
        "name": "Ask the council",  # Slack allows 24 characters
        "type": "message",
        "callback_id": SHORTCUT,
        "description": ASK_ABOUT,
    }
    overrule = shortcut | {
        "name": USE_AS_EVIDENCE,
        "callback_id": EVIDENCE_SHORTCUT,
        "description": "Have this thread's debate weigh the message",
    }
    return {
        "display_information": {
            "name": "Council",
            "description": "AI agents debate your decision in a thread, and end in a brief",
        },
        "features": {
            # Exports arrive in the Messages tab, so it is on even where nobody may write in it.
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": not direct_messages,
            },
            "bot_user": {"display_name": "council", "always_online": True},
            "shortcuts": [shortcut, overrule],
            "slash_commands": [command | sent_to("url")],
        },
        "oauth_config": {"scopes": {"bot": list(scopes(direct_messages=direct_messages))}}
        | ({"redirect_urls": [public_url + REDIRECT_PATH]} if oauth else {}),
        "settings": {
            "event_subscriptions": {"bot_events": events} | sent_to("request_url"),
            "interactivity": {"is_enabled": True} | sent_to("request_url"),
            "socket_mode_enabled": socket_mode,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
