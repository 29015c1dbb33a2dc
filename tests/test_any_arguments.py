"""Whatever a model puts in a call, the answer is a result or an error."""

SCRIPT = """
import json, random, types
import tools
from assistant.storage import connection

connection.rehearse()
chance = random.Random(5)
VALUES = [
    *(1, 2, 3, -1, 0, 2**70, 1.5, True, None, [], [1, 2], ["a", 3], [[1]], [{"title": "t"}]),
    *("", " ", "it", "all", "everything", "none", "high", "completed", "x y", '"', "\\x00", "*"),
    *("tomorrow", "yesterday 23:59", "0001-01-01", "9999-12-31", "9999-12-31 23:59", "all day"),
    *("daily", "every 1000 years", "every minute", "until March", "+1 day", "+9999 years"),
    *("30 minutes before", "9999999 weeks before", "9" * 20, "overdue", "before 0001-01-01"),
]
ours = [t for t in tools.registry().values() if t.function.__module__.startswith("task_tools")]
schemas = [t.schema()["function"] for t in ours if t.description and not t.terminal_only]
schemas += [s for s in schemas if s["name"] in ("add_task", "edit_task")] * 4
for _ in range(3_000):
    schema = chance.choice(schemas)
    names = list(schema["parameters"]["properties"])
    usual = {"title": "job"} if schema["name"] == "add_task" else {"task_id": chance.randint(1, 30)}
    given = {name: value for name, value in usual.items() if name in names}
    odd = chance.sample(names, min(len(names), chance.randint(0, 2)))
    given |= {name: chance.choice(VALUES) for name in odd}
    function = types.SimpleNamespace(name=schema["name"], arguments=json.dumps(given))
    print("error" in json.loads(tools.execute_tool(types.SimpleNamespace(function=function))))
"""


def test_no_arguments_crash_a_task_tool(agent):
    outcomes = agent.python(SCRIPT).split()
    assert set(outcomes) == {"True", "False"}
