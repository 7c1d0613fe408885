"""What hosted providers refuse, and what their thinking costs, by their docs and their errors."""

from tests.standins.models.dialects import tokens

THINKING = 700
GROQ_FREE_TOKENS = 8000
_NOT_FOR_CLAUDE = {"minLength", "maxLength", "maxItems", "minimum", "maximum", "oneOf", "not"}


def refusal(call):
    """A status, a code and a message, if the request would be turned down."""
    if message := next(_faults(call), None):
        return 400, "invalid_request_error", message
    if call.host == "deepinfra" and "response_format" in call.body:
        # Some of its models take a schema, and ours may not.
        return 405, "invalid_request_error", "json_schema response format is not supported"
    if call.host == "mistral" and "stream_options" in call.body:
        return 422, "extra_forbidden", "stream_options: Extra inputs are not permitted"
    if call.host == "groq" and (asked := len(tokens(call.prompt)) + call.room) > GROQ_FREE_TOKENS:
        limit = f"tokens per minute (TPM): Limit {GROQ_FREE_TOKENS}, Requested {asked}"
        return 413, "rate_limit_exceeded", f"Request too large for model `{{model}}` on {limit}"
    return None


def thinking(call):
    return 0 if call.host in (None, "deepinfra") else min(THINKING, call.room)


def cut_short(call):
    """The finish reason, if the model would say nothing."""
    if call.host and "claude" in call.model and "reasoning" in call.schema["properties"]:
        return "content_filter"  # Anthropic says that it may refuse this, so here it always does.
    return "length" if call.thinking and call.thinking == call.room else None


def _faults(call):
    body = call.body
    wanted = body.get("response_format", {}).get("json_schema", {})
    if "stream_options" in body and not call.streamed:
        yield "The 'stream_options' parameter is only allowed when 'stream' is enabled."
    if call.host in ("openai", "azure") and "max_tokens" in body:
        yield "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    if call.host == "deepseek" and wanted:
        yield "This response_format type is unavailable now"
    if call.host == "groq" and wanted and call.streamed:
        yield "`response_format` does not support streaming"
    if call.host == "anthropic" and "output_format" in body:
        yield "output_format: This field is deprecated. Use 'output_config.format' instead."
    if wanted.get("strict"):
        for node in _nodes(call.schema):
            yield from (f"Invalid schema for response_format: {f}." for f in _not_strict(node))
    if "format" in body.get("output_config", {}):
        yield from _not_for_claude(list(_nodes(call.schema)))


def _not_for_claude(nodes):
    if sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes) > 16:
        yield "Schemas contains too many parameters with union types (limit: 16)"
    if sum(len(set(n.get("properties", ())) - set(n.get("required", ()))) for n in nodes) > 24:
        yield "Schemas contains too many optional parameters (limit: 24)"
    for node in nodes:
        if node.get("minItems", 0) > 1:
            yield "'minItems' values other than 0 or 1 are not supported"
        yield from (f"'{key}' is not supported" for key in node.keys() & _NOT_FOR_CLAUDE)
        if "properties" in node and node.get("additionalProperties") is not False:
            yield "'additionalProperties' must be false"


def _not_strict(node):
    if "properties" in node and node.get("additionalProperties") is not False:
        yield "'additionalProperties' must be false"
    if set(node.get("properties", ())) != set(node.get("required", ())):
        yield "'required' must hold every key in properties"
    if "default" in node:
        yield "'default' is not permitted"
    if node.get("enum") == []:
        yield "an enum cannot be empty"
    if banned := set('"\n') & set("".join(map(str, node.get("enum", ())))):
        yield f"{banned.pop()!r} is not allowed in string literals for structured outputs"


def _nodes(node):
    yield node
    children = [*node.get("properties", {}).values(), *node.get("$defs", {}).values()]
    for child in [*children, *node.get("anyOf", ()), *filter(None, [node.get("items")])]:
        yield from _nodes(child)
