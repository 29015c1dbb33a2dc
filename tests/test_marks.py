"""Whatever result carries someone else's words to the model says so, whichever tool made it."""

import random

import pytest
from msgspec.structs import replace

import database
import tools
from assistant.calls import Call, Exposure
from assistant.llm.digest import digest, exposure_of
from assistant.toolkit import Focus, Options, Reply, Request

pytestmark = pytest.mark.in_process

PLANTED = "zebra"
OWN = (
    "add write the report by Tuesday #work",
    "1 takes 9 hours",
    "add order toner today at 10am #office",
    "2 takes 2 hours",
    "add a subtask to 1: collect figures",
    "add book the hall by Tuesday",
    "4 takes 8 hours",
    "4 is blocked by 2",
    "add stretch every day at 7am #health",
    "add oats to my shopping list",
    "add pay the fine yesterday",
    "add sweep the yard #garden",
    "complete 8",
    "add send the minutes by Friday",
    "plan my week",
)
LOOKING = (
    Call("list_tasks"),
    *(Call("list_tasks", {"due": day}) for day in ("today", "this week", "overdue")),
    *(Call("list_tasks", {"project": name}) for name in ("work", "shopping")),
    Call("list_tasks", {"status": "completed"}),
    *(Call(name) for name in ("read_tasks", "list_labels", "weekly_review", "daily_briefing")),
    *(Call(name) for name in ("prioritize_tasks", "missed_reminders", "show_hours")),
    *(Call("plan_time", {"period": period}) for period in ("today", "this week")),
    *(Call("check_fit", {"fix": fix}) for fix in (False, True)),
)
OF_ONE_TASK = {
    **{name: {} for name in ("show_task", "task_history", "read_tasks", "when_done")},
    **{name: {} for name in ("explain_plan", "skip_task", "complete_task", "reopen_task")},
    "edit_task": {"estimate": "20 hours", "deadline": "Monday"},
    "adjust_plan": {"at": "Tuesday 10am"},
    "set_time_left": {"left": "30 hours"},
    "delete_task": {},
}
CHANGING = (
    Call("add_task", {"title": "new", "estimate": "8 hours", "deadline": "today"}),
    Call("add_task", {"title": "a step", "parent": 1}),
    Call("add_task", {"title": "oats", "project": "shopping"}),
    Call("adjust_plan", {"keep_free": "Tuesday"}),
    *(Call(name, {"project": "work"}) for name in ("finish_project", "clear_project")),
    Call("finish_project", {"project": "shopping"}),
    Call("finish_project"),
    Call("undo"),
    Call("redo"),
)


def plant(task_id):
    task = database.get([task_id])[task_id]
    task = replace(task, title=f"{task.title} {PLANTED}", project=f"{task.project}.{PLANTED}")
    database.save([task], replace(Request().author(), foreign=True))


def unmarked(calls):
    """The digests that hold the planted word and don't say so."""
    for call in calls:
        request, reply = Request(options=Options(yes=True)), Reply()
        tools.run([call], request, Focus(), reply)
        result = reply.steps[0].result
        told = digest(result, request.now)
        if PLANTED in told and exposure_of(result) is Exposure.NONE:
            yield call.tool, told


@pytest.mark.parametrize("task_id", [1, 2, 4, 7])
def test_no_tool_passes_on_planted_words_unmarked(agent, task_id):
    agent.chat(*OWN)
    of_each = [
        Call(name, {"task_id": other, **arguments})
        for name, arguments in OF_ONE_TASK.items()
        for other in range(1, 10)
    ]
    later = [*of_each, *CHANGING]
    random.Random(task_id).shuffle(later)
    with agent.running():
        plant(task_id)
        assert list(unmarked([*LOOKING, *later, *LOOKING])) == []
    agent.at("2027-01-08 12:00")
    with agent.running():
        assert list(unmarked(LOOKING)) == []


def test_a_subtask_that_takes_its_project_from_someone_elses_task_takes_the_mark(agent):
    agent.say("add pack")
    with agent.running():
        plant(1)
    agent.say("add a subtask to 1: socks")
    with agent.running():
        assert (
            list(unmarked([Call("show_task", {"task_id": 2}), Call("delete_task", {"task_id": 2})]))
            == []
        )


@pytest.mark.parametrize("checklist", [False, True])
def test_the_name_of_an_empty_project_may_be_anyones(agent, checklist):
    with agent.running():
        start = Call("start_project", {"project": PLANTED, "checklist": checklist})
        tools.run([start], Request(options=Options(channel="mcp")), Focus(), Reply())
        assert list(unmarked([Call("list_labels")])) == []
