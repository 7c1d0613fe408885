"""Language models, reached through litellm. Start at `client.LiteLLMModels`."""
