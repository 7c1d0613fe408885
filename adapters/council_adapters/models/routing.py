"""Which model a seat gets, and which address and key a model's calls use."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.resources import files

from yarl import URL

from council_adapters.models import catalog
from council_core.domain.failures import Cause
from council_core.errors import CouncilError
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason

THINKING_ROOM = 8_192
"""Further output tokens for a model that thinks first, since thinking counts against the limit."""


@dataclass(frozen=True)
class Provider:
    name: str
    keys: list[str]
    default: str
    families: dict[str, str] = field(default_factory=dict)
    streams: bool = True
    thinking_room: int = THINKING_ROOM


PROVIDERS = {
    prefix: Provider(**table)
    for prefix, table in tomllib.loads(
        files(__package__).joinpath("defaults.toml").read_text("utf-8")
    ).items()
}

_LOCAL_SERVERS = {
    "hosted_vllm": "http://127.0.0.1:8000/v1",
    "llamafile": "http://127.0.0.1:8080/v1",
    "lm_studio": "http://127.0.0.1:1234/v1",
    "ollama": "http://127.0.0.1:11434",
    "ollama_chat": "http://127.0.0.1:11434",
}
_CLOUD_TAG = re.compile(r":([^:/]*-)?cloud$", re.IGNORECASE)

# Clients insist on some key, and would look in the process's environment for one.
_NO_KEY = "no-key"


@dataclass(frozen=True)
class Route:
    model: str
    provider: str
    name: str
    """The model as its provider knows it."""
    base: str | None = field(repr=False)
    """None is the provider's own address."""
    key: str | None = field(repr=False)
    base_setting: str
    key_setting: str

    @property
    def host(self) -> Reason | str:
        """Who serves the model, in words that are safe to post in a chat."""
        if self.base:
            return Reason.of("MODEL_SERVER", setting=self.base_setting)
        known = PROVIDERS.get(self.provider)
        return known.name if known else self.provider.capitalize()

    @property
    def is_ollama(self) -> bool:
        return self.provider in ("ollama", "ollama_chat")

    @property
    def in_ollamas_cloud(self) -> bool:
        """Whether Ollama's own service runs the model, asked directly or through a local Ollama."""
        tagged = self.is_ollama and _CLOUD_TAG.search(self.name)
        return bool(tagged) or URL(self.base or "").host == "ollama.com"

    @property
    def is_direct(self) -> bool:
        """Whether we call the server ourselves, and not through litellm."""
        listing = catalog.find(self.model)
        chat = listing.speaks_chat if listing else not self.name.startswith("responses/")
        return chat and self.provider in ("openai", "openrouter", *_LOCAL_SERVERS)

    @property
    def streams(self) -> bool:
        return self.provider not in PROVIDERS or PROVIDERS[self.provider].streams

    @property
    def thinking_room(self) -> int:
        known = PROVIDERS.get(self.provider)
        return known.thinking_room if known else THINKING_ROOM


class Router:
    def __init__(
        self, model: str | None, base: str | None, key: str | None, environ: Mapping[str, str]
    ) -> None:
        self._model, self._base, self._key = ((s or "").strip() or None for s in (model, base, key))
        self._environ = {name: value.strip() for name, value in environ.items() if value.strip()}
        self._keyed = [p for p in PROVIDERS.values() if self._environ.keys() & p.keys]
        if self._base and not _is_web_address(self._base):
            raise CouncilError("INVALID_SETTING.model_address", setting="COUNCIL_API_BASE")
        if self._base and self._keyed and not self._model:
            # Carrying on would send a local user's debates to whichever provider has a key.
            raise CouncilError("INVALID_SETTING.base_without_model")

    def default_for(self, family: str | None, seat: int) -> str | None:
        if self._model or not self._keyed:
            return self._model
        for provider in self._keyed:
            if family in provider.families:
                return provider.families[family]
        return self._keyed[seat % len(self._keyed)].default

    def available(self) -> list[str]:
        if self._model:
            return [self._model]
        by_family = [self.default_for(f, 0) for p in self._keyed for f in p.families]
        models = [*by_family, *(provider.default for provider in self._keyed)]
        return list(dict.fromkeys(model for model in models if model))

    def base_for(self, provider: str) -> tuple[str, str | None]:
        """Returns the setting for a provider's address, and the address unless it is the usual."""
        if self._base and self._is_chosen(provider):
            return "COUNCIL_API_BASE", self._base
        prefix = provider.removesuffix("_chat").upper()
        setting, base = self._first([f"{prefix}_API_BASE", f"{prefix}_BASE_URL"])
        return setting, base or _LOCAL_SERVERS.get(provider)

    def server_of(self, model: str) -> str:
        """Names where a model runs: a host and port, or else its provider."""
        provider, _ = split(model)
        _, base = self.base_for(provider)
        return f"{URL(base).host}:{URL(base).port}" if base and _is_web_address(base) else provider

    def is_self_hosted(self, model: str) -> bool:
        """Whether the operator runs the model. A proxy for a provider's model does not count."""
        provider, _ = split(model)
        if provider in _LOCAL_SERVERS:
            return True
        in_a_cloud = provider.startswith(("azure", "bedrock", "vertex_ai"))
        return bool(self.base_for(provider)[1]) and not (in_a_cloud or catalog.find(model))

    def doubt_about(self, model: str) -> Reason | None:
        """Returns why a name cannot be right. A server of one's own may call a model anything."""
        provider, name = split(model)
        if not (provider and name) or len(model.split()) > 1:
            return Reason.of("WARNING.model_malformed", model=model)
        listed = catalog.listings()
        providers = {*PROVIDERS, *_LOCAL_SERVERS, *(each.provider for each in listed.values())}
        if provider not in providers:
            close = [f"{each}/{name}" for each in get_close_matches(provider, providers, 1, 0.8)]
        elif provider in PROVIDERS and not (
            self.base_for(provider)[1] or catalog.find_dated(model)
        ):
            names = (
                key.removeprefix(f"{provider}/")
                for key, each in listed.items()
                if each.provider == provider
            )
            close = [f"{provider}/{each}" for each in get_close_matches(name, names, 1, 0.8)]
        else:
            return None
        if close:
            return Reason.of("WARNING.model_misspelt", model=model, close=close[0])
        return Reason.of("WARNING.model_unlisted", model=model)

    def route(self, model: str) -> Route:
        """Returns the way to a model, or raises `ModelFailed` if the settings give none."""
        provider, name = split(model)
        if not (provider and name):
            raise ModelFailed(
                Cause.UNKNOWN_MODEL, Reason.of("MODEL_FAILED.no_provider", model=model)
            )
        base_setting, base = self.base_for(provider)
        if base and not _is_web_address(base):
            reason = Reason.of("INVALID_SETTING.model_address", setting=base_setting)
            raise ModelFailed(Cause.REFUSED, reason)
        key_setting, key = self._key_for(provider)
        if key is None and base is None and provider in PROVIDERS:
            reason = Reason.of("MODEL_FAILED.no_key", model=model, key=key_setting)
            raise ModelFailed(Cause.BAD_KEY, reason)
        if key and not (key.isascii() and key.isprintable()):
            raise ModelFailed(Cause.BAD_KEY, Reason.of("MODEL_FAILED.mangled_key", key=key_setting))
        if key is None and base_setting == "COUNCIL_API_BASE":
            key_setting = "COUNCIL_API_KEY"
        if key is None and base and (provider in PROVIDERS or provider in _LOCAL_SERVERS):
            key = _NO_KEY
        return Route(model, provider, name, base, key, base_setting, key_setting)

    def _key_for(self, provider: str) -> tuple[str, str | None]:
        if self._key and self._is_chosen(provider):
            return "COUNCIL_API_KEY", self._key
        known = PROVIDERS.get(provider)
        return self._first(known.keys if known else [f"{provider.upper()}_API_KEY"])

    def _is_chosen(self, provider: str) -> bool:
        return self._model is not None and split(self._model)[0] == provider

    def _first(self, settings: list[str]) -> tuple[str, str | None]:
        setting = next((name for name in settings if name in self._environ), settings[0])
        return setting, self._environ.get(setting)


def split(model: str) -> tuple[str, str]:
    """Returns a model's provider, which is empty when unknown, and its name there."""
    provider, slash, name = model.partition("/")
    if slash:
        return provider, name
    listing = catalog.find(model)
    return listing.provider if listing else "", model


def _is_web_address(text: str) -> bool:
    try:
        url = URL(text)
    except ValueError:
        return False
    return url.scheme in ("http", "https") and bool(url.host)
