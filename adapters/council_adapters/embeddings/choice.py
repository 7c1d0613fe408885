"""Which embedder a setting means."""

import os
from collections.abc import Mapping
from pathlib import Path

from council_adapters.embeddings.local import ENGLISH, MULTILINGUAL, LocalEmbedder
from council_core.ports.documents import Embedder


def embedder_for(
    setting: str | None,
    *,
    api_base: str | None,
    api_key: str | None,
    cache_dir: Path | str,
    chat_model: str | None = None,
    environ: Mapping[str, str] = os.environ,
) -> Embedder | None:
    """Returns the embedder, which loads and contacts nothing until its first `embed`.

    `api_base` and `api_key` belong to the provider of `chat_model`, if one is given, and are
    then kept from any other. `environ` holds providers' usual keys.
    """
    model = (setting or "").strip()
    if model.lower() == "none":
        return None
    if model.lower() in {"", "default", "local", ENGLISH.name.lower()}:
        return LocalEmbedder(Path(cache_dir))
    if model.lower() in {"multilingual", MULTILINGUAL.name.lower()}:
        return LocalEmbedder(Path(cache_dir), MULTILINGUAL)

    from council_adapters.embeddings.hosted import HostedEmbedder
    from council_adapters.models.routing import Router

    return HostedEmbedder(model, Router(chat_model or model, api_base, api_key, environ))
