"""The tokens that a day's use sends to a model which always makes the ideal call."""

import json
from typing import Any

from benchmarks.bench import Bench
from benchmarks.report import row, section
from tests.support.groq import KEY, Groq, call
from tests.support.server import Response

CLOSING = "Done. Keep it up, you are making good progress!"


class IdealModel(Groq):  # type: ignore[misc]
    """Answers a message with its call, and a result with one line. It refuses nothing."""

    def __init__(self, turns: list[Any]) -> None:
        super().__init__()
        self.calls = {message: call(name, **given) for _, message, (name, given) in turns}

    def respond(self, request: Any) -> Any:
        last = request.json["messages"][-1]
        made = self.calls[last["content"]] if last["role"] == "user" else None
        calls = [{"id": f"fc_{len(self.requests):036}", "type": "function", "function": made}]
        message = {"role": "assistant"} | ({"tool_calls": calls} if made else {"content": CLOSING})
        return Response({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})


def run(bench: Bench) -> None:
    day = json.loads((bench.shared / "data" / "day.json").read_text())
    section(f"Tokens (bytes / 4) for a day of {len(day['turns'])} turns")
    seed = "import database, json, sys\nfor task in json.load(sys.stdin): database.add_task(**task)"
    typed = "\n".join([*(message for _, message, _ in day["turns"]), "quit\n"])
    programs = {
        "The tutorial": (bench.tutorial, bench.env),
        "Fast path off": (bench.ours, bench.on("off", TASK_AGENT_FAST_PATH="off")),
        "Fast path on": (bench.ours, bench.on("on")),
    }
    totals = []
    (bench.folder / "tasks.db").unlink(missing_ok=True)
    for name, ((python, script), env) in programs.items():
        home = {"PYTHONPATH": script.removesuffix("task_agent.py")}
        bench.run([python, "-c", seed], env | home, json.dumps(day["rows"]))
        with IdealModel(day["turns"]) as model:
            bench.run(
                [python, script], env | {"GROQ_API_KEY": KEY, "GROQ_BASE_URL": model.url}, typed
            )
        sizes = [len(request.body) // 4 for request in model.requests]
        totals.append(sum(sizes))
        share = f"{totals[-1] / totals[0]:.3f} of the tutorial's"
        row(
            name,
            f"{totals[-1]:,} in {len(sizes)} requests, largest {max(sizes, default=0):,}; {share}",
        )
