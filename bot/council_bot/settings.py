"""Every setting, from the environment or `.env`. `.env.example` is generated from this file."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    SecretStr,
    ValidationError,
)

from council_adapters.documents.decoding import decode
from council_adapters.terminal.output import warn
from council_core import language
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.reasons import Reason
from council_core.text import clip

ENV_FILE = ".env"
_OURS = re.compile(r"\b(COUNCIL|DISCORD|SLACK)_[A-Z_]+|\b[A-Z]+_API_KEY")


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _known_language(code: str) -> str:
    if found := language.supported(code):
        return found
    raise CouncilError("INVALID_SETTING.language", code=clip(code, 12), known=language.available())


Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, str_strip_whitespace=True, use_attribute_docstrings=True, validate_default=True
    )
    _env_file: Mapping[str, str | None] = PrivateAttr(default_factory=dict)

    council_model: str | None = None
    """The litellm model of every seat that names none, such as openai/local. Without it, seats
    spread over the providers whose usual keys are set, such as OPENAI_API_KEY."""
    council_api_base: str | None = None
    """Where that provider's models are served, such as http://127.0.0.1:8080/v1."""
    council_api_key: SecretStr | None = None
    """That provider's key."""
    council_judge_api_key: SecretStr | None = None
    """The key of the server that `council eval --judge-api-base` names. It is sent no other."""
    council_fallback_model: str | None = None
    """The model that stands in when a seat's own fails."""
    council_allowed_models: Names = ()
    """The models that chat and API users may give a member, with * as a wildcard. Without it,
    only those that seats get by default."""
    council_model_timeout: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 90
    """Seconds for which a model's server may be silent before a call is late. A call that is
    queued behind Council's other calls on a self-hosted server is not late."""
    council_model_window: Annotated[int, Field(ge=2048)] | None = None
    """Tokens of context on a self-hosted server. Without it the server is asked, and 8,192 is
    assumed if it cannot say. On Ollama it sets the size."""
    council_embedding_model: str | None = None
    """A litellm embedding model, multilingual for a local one that reads about 50 languages, or
    none for keyword search alone. Without it, a small local English model is used if the
    embeddings extra is installed."""
    council_checks: bool = True
    """Whether models may have things computed, searched for and read during a debate."""
    council_search_provider: str | None = None
    """Turns web search on: a litellm search provider, such as tavily or searxng, with its usual
    key or address, such as TAVILY_API_KEY or SEARXNG_API_BASE. Queries are sent to it."""

    discord_token: SecretStr | None = None
    """Turns Discord on."""
    discord_api_base: str | None = None
    """For a rate-limit proxy or a stand-in."""
    discord_gateway_url: str | None = None
    """For a gateway proxy or a stand-in."""
    slack_bot_token: SecretStr | None = None
    """Turns Slack on, with SLACK_APP_TOKEN or SLACK_SIGNING_SECRET."""
    slack_app_token: SecretStr | None = None
    """Connects by Socket Mode, which needs no public address."""
    slack_signing_secret: SecretStr | None = None
    """Takes signed requests over HTTP instead."""
    slack_client_id: str | None = None
    """With SLACK_CLIENT_SECRET, lets many workspaces install the app by OAuth."""
    slack_client_secret: SecretStr | None = None
    """The secret of that client."""
    slack_api_base: str | None = None
    """For GovSlack or a stand-in."""
    council_allowed_servers: Names = ()
    """The ids of the Discord servers and Slack workspaces that may use the bot. Without it, all."""
    council_direct_messages: bool = False
    """Whether the bot takes commands in direct messages."""
    council_emoji_url: str = (
        "https://cdn.jsdelivr.net/gh/jdecked/twemoji@latest/assets/72x72/{}.png"
    )
    """Where Discord and Slack find a face's picture. {} stands for the emoji's code points."""

    council_language: Annotated[str, AfterValidator(_known_language)] = language.ENGLISH
    """The code of the language that Council writes in, such as es, where neither a debate, a
    person nor a server's `config` has one of its own."""
    council_pace: Annotated[Amount, Field(le=60)] = 3
    """Seconds that the moderator leaves between turns, where people are reading."""
    council_max_debates: Annotated[int, Field(ge=1)] = 10
    """Debates running at once in a server or workspace. More wait their turn."""
    council_max_queued: Annotated[int, Field(ge=1)] = 5
    """Debates that one person may have waiting their turn. Admins and API tokens have no limit."""
    council_rate_limit: Annotated[int, Field(ge=0)] = 60
    """Requests a minute for each caller. 0 turns the limit off."""
    council_fetch_links: bool = True
    """Whether links in questions and evidence are opened. Only public addresses ever are."""
    council_debate_cap: Amount = 2
    """Dollars that one debate may cost in all. Half is kept for whoever started it."""
    council_person_cap: Amount = 10
    """Dollars that one person may spend in a day."""
    council_guest_cap: Amount = 1
    """Dollars that all who use a server's room links may spend together in a day. It is never more
    than one person may."""
    council_server_cap: Amount = 25
    """Dollars that one server or workspace may spend in a day."""
    council_total_cap: Amount = 100
    """Dollars that the whole installation may spend in a day."""
    council_tokens_per_dollar: Annotated[int, Field(ge=1)] = 1_000_000
    """Where a model's price is unknown, each cap allows this many tokens for each dollar."""

    council_http_host: str = "127.0.0.1"
    """The address that the web view and the API listen on."""
    council_http_port: Annotated[int, Field(ge=0, le=65535)] = 8765
    """Their port."""
    council_public_url: str | None = None
    """The address at which people reach them. With it, chat cards link to a debate's room."""
    council_secret: SecretStr | None = None
    """Signs API tokens and encrypts Slack's. Without it, one is made on first run and kept in a
    file in the data folder."""
    council_metrics_token: SecretStr | None = None
    """With it, /metrics answers only to `Authorization: Bearer` and this value."""

    council_data_dir: Path | None = None
    """The data folder. Without it, the one beside an SQLite database, or the user's own."""
    council_database_url: SecretStr | None = None
    """sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME. Without it, a file in the data
    folder."""
    council_originals: str | None = None
    """A folder or s3://BUCKET/PREFIX for uploaded files. Without it, the data folder."""
    council_temporal_address: str | None = None
    """HOST:PORT of Temporal. Debates then run on `council worker` processes."""
    council_redis_url: SecretStr | None = None
    """redis://HOST:PORT, to count requests across processes."""

    council_log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"
    """How much `serve` and `worker` log."""
    otel_exporter_otlp_endpoint: str | None = None
    """Where traces are sent, such as http://127.0.0.1:4318."""
    otel_exporter_otlp_headers: SecretStr | None = None
    """Headers to send with them, such as x-api-key=KEY."""

    @property
    def environment(self) -> Mapping[str, str]:
        """The environment over `.env`, for the keys that providers name themselves."""
        return {name: value for name, value in {**self._env_file, **os.environ}.items() if value}

    @property
    def data_dir(self) -> Path:
        if self.council_data_dir:
            return self.council_data_dir.expanduser()
        _, is_file, path = (reveal(self.council_database_url) or "").partition("sqlite:///")
        if is_file and path != ":memory:":
            return Path(path).expanduser().absolute().parent
        return user_data_path("council", appauthor=False)

    @property
    def database_url(self) -> str:
        return reveal(self.council_database_url) or f"sqlite:///{self.data_dir / 'council.db'}"


def load_settings() -> Settings:
    """Returns the settings in the environment, and those in `.env` that it leaves empty."""
    stored = _read_env_file()
    given = {name.lower(): value for name, value in (*stored.items(), *os.environ.items()) if value}
    try:
        settings = Settings.model_validate(given)
    except ValidationError as invalid:
        faults = tuple(
            Reason.of(
                "INVALID_SETTING.value", name=str(fault["loc"][0]).upper(), cause=fault["msg"]
            )
            for fault in invalid.errors()
        )
        raise CouncilError("INVALID_SETTING.values", faults=faults) from None
    settings._env_file = stored
    for note in unknown_settings(settings, ("COUNCIL_",)):
        warn(note)
    return settings


def unknown_settings(settings: Settings, prefixes: tuple[str, ...]) -> Iterator[str]:
    """Yields a warning for each name that is set and is no setting, with the nearest that is."""
    known = [name.upper() for name in Settings.model_fields]
    for name in settings.environment:
        spelt = name.upper()
        if spelt in known or spelt.startswith("COUNCIL_TEST_"):
            continue
        if spelt.startswith(prefixes):
            [nearest] = get_close_matches(spelt, known, 1, cutoff=0)
            yield message("UNKNOWN_SETTING", name=name, nearest=nearest)
        elif spelt.startswith("CO") and (near := get_close_matches(spelt, known, 1, cutoff=0.9)):
            yield message("UNKNOWN_SETTING", name=name, nearest=near[0])  # COUNCEL_, say


def _read_env_file() -> Mapping[str, str | None]:
    if not Path(ENV_FILE).is_file():
        return {}
    try:
        text, guess = decode(Path(ENV_FILE).read_bytes())
    except (OSError, UnicodeError):
        raise CouncilError("INVALID_SETTING.env_file") from None
    if guess:
        warn(message("ENCODING_GUESSED.of", name=ENV_FILE, encoding=guess))
    # dotenv skips what it cannot parse, which would drop a cap or a model in silence.
    readable = ""
    for line in parse_stream(io.StringIO(text)):
        is_curly = (line.value or "").startswith(("“", "‘"))
        if (line.error or is_curly) and (ours := _OURS.search(line.original.string)):
            raise CouncilError("INVALID_SETTING.env_line", name=ours[0])
        if line.error:
            blank_above = line.original.string.removesuffix(line.original.string.lstrip())
            warn(message("ENV_LINE_SKIPPED", line=line.original.line + blank_above.count("\n")))
        else:
            readable += line.original.string
    return dotenv_values(stream=io.StringIO(readable))


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value().strip() if secret else None
