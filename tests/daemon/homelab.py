"""As many plain facts as a test needs, and a perfect reading of each."""

import re


def fact(number):
    return f"app-{number // 3} runs on node-{number // 3 % 20}, as of change {number}."


def reading(text):
    app, node = re.findall(r"\w+-\d+", text)
    return {
        "entities": [{"name": app, "type": "service"}, {"name": node, "type": "server"}],
        "relations": [[app, "runs_on", node]],
    }
