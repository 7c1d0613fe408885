"""Language models, through litellm or their own HTTP APIs. Start at `client.LiteLLMModels`."""
