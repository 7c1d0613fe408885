"""Calls OpenAI's and Ollama's HTTP APIs without litellm.

litellm builds several objects for every streamed chunk, which fills a core at a few debates. It
also loses or rejects the odd replies that self-hosted servers send.
"""
