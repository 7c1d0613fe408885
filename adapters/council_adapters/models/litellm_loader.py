"""Imports litellm, quiet and offline. That takes seconds, so call `load` from a thread."""

import logging
import os
import warnings
from functools import cache
from typing import Any


@cache
def load() -> Any:
    # Read at import: use the bundled model map, fetch no tokenizers, and leave .env alone.
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    # These log prompts, addresses and providers' raw errors.
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logging.getLogger(name).disabled = True
    for name in ("httpx", "httpcore", "openai"):
        logging.getLogger(name).setLevel(logging.WARNING)
    # litellm makes each call's coroutine in a thread, and drops it if cancelled just then.
    warnings.filterwarnings("ignore", r"coroutine '.*\.a\w*(completion|streaming)\w*' was never")
    warnings.filterwarnings("ignore", r"Items? .* on TypedDict class .* `ReadOnly` qualifier")

    import litellm

    litellm.suppress_debug_info = True
    return litellm
