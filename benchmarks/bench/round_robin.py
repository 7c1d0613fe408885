"""AutoGen's round-robin group chat, then a summary. Prints its version and seconds, as JSON.

It runs in an environment of its own, because AutoGen needs an older protobuf than Council's.
"""

import asyncio
import json
import sys
import time
from importlib.metadata import version

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient

MEMBERS = ("Analyst", "Researcher", "Reasoner", "Critic")
ABILITIES = ("vision", "function_calling", "json_output", "structured_output")


async def debate(client, turns):
    def agent(name, task):
        return AssistantAgent(name, client, system_message=task, model_client_stream=True)

    members = [agent(name, f"You are the {name}. Argue in about 120 words.") for name in MEMBERS]
    team = RoundRobinGroupChat(members, max_turns=turns)
    said = (await team.run(task="Should we rewrite the monolith?")).messages
    assert len(said) == 1 + turns
    await agent("Synthesizer", "Summarise the debate.").run(task=said)


async def main(url, turns):
    model_info = {"family": "unknown", **dict.fromkeys(ABILITIES, False)}
    client = OpenAIChatCompletionClient(
        model="local", base_url=url, api_key="none", model_info=model_info
    )
    await debate(client, 1)  # Its first-use costs are not timed.
    started = time.monotonic()
    await debate(client, turns)
    seconds = time.monotonic() - started
    await client.close()
    print(json.dumps({"version": version("autogen-agentchat"), "seconds": seconds}))


asyncio.run(main(sys.argv[1], int(sys.argv[2])))
