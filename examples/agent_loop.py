"""An agent loop that keeps only its last few messages, with Holdover restoring what it drops.

Run `python examples/agent_loop.py`. It needs no model: put your own call in `ask_model`.
"""

import json
import tempfile

from holdover import Holdover

WINDOW = 6  # messages
SYSTEM = {"role": "system", "content": "You are a careful coding agent."}
PROMPTS = [
    "Move the billing job to the new queue. Never push without showing me the diff first.",
    "Now add a retry.",
    "Rename the worker.",
    "Good, ship it.",
]


def ask_model(messages):
    """Stands in for `client.chat.completions.create(...)`: it runs the tests, then answers."""
    if messages[-1]["role"] == "tool":
        return {"role": "assistant", "content": "Done, and the tests pass."}
    function = {"name": "bash", "arguments": json.dumps({"command": "pytest -q"})}
    call = {"id": f"call_{PROMPTS.index(messages[-1]['content'])}", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call | {"type": "function"}]}


def run_tool(call):
    """Stands in for your tools."""
    return {"role": "tool", "tool_call_id": call["id"], "content": "12 passed in 0.4s"}


def recent(history):
    """The last messages, beginning with a prompt so that no result is without its call."""
    start = max(0, len(history) - WINDOW)
    while history[start]["role"] != "user":
        start += 1
    return history[start:]


def converse(memory):
    """Play the prompts, and return the last request that the model was sent."""
    history = []
    for prompt in PROMPTS:
        history.append({"role": "user", "content": prompt})
        while history[-1]["role"] != "assistant":
            request = memory.guard("billing-queue", [SYSTEM, *recent(history)])
            reply = ask_model(request)
            history += [reply, *map(run_tool, reply.get("tool_calls", []))]
    return request


if __name__ == "__main__":
    # Throwaway folders, so that the example leaves nothing behind. Yours is `Holdover()`.
    with tempfile.TemporaryDirectory() as folder, Holdover(folder, f"{folder}/home") as memory:
        for message in converse(memory):
            print(f"--- {message['role']}\n{message['content'] or message['tool_calls']}")
