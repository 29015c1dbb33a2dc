"""A series has one open task, shows each occurrence on its day, and comes back whole."""

import random
import shutil
from collections import Counter

import pytest

from tests.support.cli import ids, titles
from tests.support.in_process import InProcess

pytestmark = pytest.mark.in_process


def still_open(agent):
    return [task for task in agent.tasks() if task["status"] == "pending"]


def dates(tasks):
    """Each as "MM-DD HH:MM"."""
    return [f"{task['due_date'][5:]} {task['due_time'] or ''}".strip() for task in tasks]


def test_a_list_by_date_has_each_occurrence_under_the_open_tasks_number(agent):
    agent.chat("add choir every tue and thu 6pm", "add dentist Wednesday", "add tea daily at 4pm")
    thursday = agent.say("what's due thursday")["shown"]
    assert (ids(thursday), dates(thursday)) == ([3, 1], ["01-07 16:00", "01-07 18:00"])
    assert ids(agent.say("what's due this week")["shown"]) == [3, 3, 1, 3, 2, 3, 1, 3, 3, 3]
    assert ids(agent.say("upcoming")["shown"]) == [3, 1, 2]


def test_more_goes_on_through_a_series_days(agent):
    agent.chat("add walk daily at 7pm", "add rent on 30 Jan")
    first, second = agent.chat("what's due this month", "more")
    assert dates(first["shown"])[-1] == "01-23 19:00"
    assert ids(second["shown"]) == [1] * 7 + [2, 1]


def test_several_times_a_day_are_one_row_which_follows_the_clock(agent):
    agent.say("add drops at 9am, 2pm and 9pm every day")
    assert dates(agent.say("tomorrow")["shown"]) == ["01-05 09:00"]
    for moment, row in (("12:30", "09:00"), ("13:30", "14:00"), ("18:00", "14:00")):
        assert dates(agent.at(f"2027-01-04 {moment}").say("today")["shown"]) == [f"01-04 {row}"]
    assert dates(agent.say("complete drops")["changed"]) == ["01-04 14:00", "01-04 21:00"]


def test_missed_occurrences_are_a_count_on_todays(agent):
    agent.chat("add inhaler every day at 7pm", "add parcel today")
    today = agent.at("2027-01-06 08:00").say("today")
    assert dates(today["shown"]) == ["01-06 19:00", "01-04"]
    assert "missed 2" in today["reply"]
    assert titles(agent.say("show overdue")["shown"]) == ["parcel"]
    for message in ("list", "show task 1", "briefing", "find inhaler"):
        assert "missed 2" in agent.say(message)["reply"]
    assert "missed 2" in agent.at("2027-01-06 19:00").say("what should I do next?")["reply"]
    done, following = agent.say("complete 1")["changed"]
    assert dates([done, following]) == ["01-06 19:00", "01-07 19:00"]
    assert (done["missed"], following["missed"], done["series"]) == (2, 0, following["series"])


def test_on_a_day_between_occurrences_the_last_missed_one_is_overdue(agent):
    agent.say("add bins every Monday")
    (row,) = agent.at("2027-01-20 08:00").say("show overdue")["shown"]
    assert (row["due_date"], row["missed"]) == ("2027-01-18", 2)
    assert dates(agent.say("complete bins")["changed"]) == ["01-18", "01-25"]


def test_ticking_off_counts_for_the_occurrence_that_was_shown(agent):
    agent.chat("add stretch every day", "add swim every mon and thu 6pm")
    agent.at("2027-01-04 23:57").say("today")
    assert dates(agent.at("2027-01-05 00:02").say("complete 1")["changed"]) == ["01-04", "01-05"]
    agent.say("what's due thursday")
    assert dates(agent.say("complete 2")["changed"]) == ["01-07 18:00", "01-11 18:00"]


def test_a_dose_taken_after_midnight_is_the_evenings(agent):
    agent.say("add tablet every day at 10pm")
    turn = agent.at("2027-01-05 00:40").say("complete tablet")
    assert dates(turn["changed"]) == ["01-04 22:00", "01-05 22:00"]


def test_a_selection_never_takes_a_series_for_one_of_its_other_days(agent):
    agent.chat("add inhaler every day at 7pm", "add parcel today", "add call Thursday")
    agent.at("2027-01-05 08:00").chat("delete everything overdue", "delete everything due Thursday")
    assert agent.open_titles() == ["inhaler"]


def test_one_that_was_moved_past_the_next_is_still_to_come(agent):
    agent.chat("add report every Monday 9am", "move 1 to 13 Jan")
    assert dates(agent.say("what's due next week")["shown"]) == ["01-11 09:00", "01-13 09:00"]
    agent.at("2027-01-11 10:00")
    assert dates(agent.say("complete report")["changed"]) == ["01-11 09:00", "01-13 09:00"]
    assert dates(agent.say("complete report")["changed"]) == ["01-13 09:00", "01-18 09:00"]


def test_reopening_withdraws_only_its_own_successor(agent):
    agent.chat("add drops daily at 10am", "add drops daily at 10pm", "complete 1 and 2")
    assert "Withdrew #4" in agent.say("reopen 2")["reply"]
    assert ids(still_open(agent)) == [2, 3]


@pytest.mark.parametrize(
    ("messages", "left"),
    [
        (["rename 2 to other", "reopen 1"], (1, "01-04 09:00")),
        (["reopen 1", "restore 2"], (2, "01-05 09:00")),
        (["reopen 1", "complete 1"], (2, "01-05 09:00")),
        (["delete 2", "reopen 1", "restore 2"], (2, "01-05 09:00")),
        (["complete 2", "reopen 1 and 2"], (2, "01-05 09:00")),
        (["complete 2", "reopen 1", "complete 1"], (3, "01-06 09:00")),
    ],
)
def test_every_route_leaves_one_open_task_with_the_doses_that_are_left(agent, messages, left):
    agent.chat("add dose daily at 9am 5 times", "complete 1", *messages)
    (task,) = still_open(agent)
    assert (task["id"], *dates([task])) == left
    assert dates(agent.say("what's due this month")["shown"])[-1] == "01-08 09:00"


def test_an_undo_from_another_conversation_leaves_one_open_task(agent):
    first, second = agent.conversation(), agent.conversation()
    first("add dose daily at 9am"), first("complete 1"), second("complete 2")
    first("undo", "--yes")
    assert ids(still_open(agent)) == [1]
    first("redo", "--yes")
    assert ids(still_open(agent)) == [2]


def test_subtasks_come_back_with_their_nesting_dates_labels_and_order(agent):
    agent.chat(
        "add podcast every Saturday",
        "add subtask to 1: record Thursday 2pm #studio @mic",
        "add subtask to 2: charge batteries Wednesday",
        "add subtask to 1: edit blocked by 2",
        "complete 3",
        "complete podcast",
    )
    podcast, record, edit, charge = still_open(agent)
    assert dates([podcast, record, charge]) == ["01-16", "01-14 14:00", "01-13"]
    assert (record["project"], record["tags"]) == ("studio", ["mic"])
    assert (charge["parent_id"], edit["blocked_by"]) == (record["id"], [record["id"]])
    agent.say("skip podcast")
    assert dates([still_open(agent)[1]]) == ["01-21 14:00"]


@pytest.mark.parametrize("first", [["complete 2"], []])
def test_a_repeating_subtask_goes_on_once_under_the_next_parent(agent, first):
    agent.chat("add routine daily", "add subtask to 1: floss daily", *first, "complete 1")
    floss, routine = sorted(still_open(agent), key=lambda task: task["title"])
    assert (floss["repeat"], floss["parent_id"]) == ("FREQ=DAILY", routine["id"])
    assert dates([floss, routine]) == ["01-05", "01-05"]
    agent.say("reopen 1")
    floss, routine = sorted(still_open(agent), key=lambda task: task["title"])
    assert (floss["repeat"], floss["parent_id"], routine["id"]) == ("FREQ=DAILY", 1, 1)


def test_two_machines_derive_the_same_uids_on_different_days(agent, tmp_path):
    agent.chat("add review daily", "add subtask to 1: inbox", "add subtask to 1: log daily")
    other = InProcess(tmp_path / "other")
    shutil.copytree(agent.database.parent, other.database.parent)
    agent.chat("complete 3", "complete 1")
    other.at("2027-01-07 09:00").chat("add padding", "complete 1", "reopen 1", "complete 1")
    ours, theirs = ({t["title"]: t["uid"] for t in still_open(each)} for each in (agent, other))
    assert theirs.pop("padding") and len(ours) == 3
    assert ours == theirs


def test_a_streak_grows_survives_a_skip_and_ends_with_a_miss(agent):
    agent.say("add yoga every day")
    for day, message in ((4, "complete"), (5, "complete"), (6, "skip"), (7, "complete")):
        agent.at(f"2027-01-{day:02} 09:00").say(f"{message} yoga")
    assert "streak 3" in agent.at("2027-01-08 20:00").say("today")["reply"]
    assert "streak" not in agent.at("2027-01-09 08:00").say("today")["reply"]


@pytest.mark.parametrize("seed", range(3))
def test_no_run_of_requests_gives_a_series_two_open_tasks(agent, seed):
    chance = random.Random(seed)
    forms = (
        "complete {a}|complete {a}|complete {a} and {b}|reopen {a}|reopen {a} and {b}|delete {a}|"
        "skip {a}|undo|redo|move {a} to Friday|make {a} repeat weekly|make {a} a subtask of {b}"
    ).split("|")
    agent.chat("add one daily at 9am", "add two every Friday", "add subtask to 2: three daily")
    talkers = [agent.conversation(), agent.conversation()]
    for step in range(120):
        agent.at(f"2027-01-{4 + step // 8:02} 12:00")
        last = len(agent.tasks()) + 1
        numbers = {name: chance.randint(max(1, last - 6), last) for name in "ab"}
        turn = chance.choice(talkers)(chance.choice(forms).format(**numbers), "--yes")
        assert "went wrong" not in turn["reply"]
        open_tasks = still_open(agent)
        assert all(bool(task["series"]) == bool(task["repeat"]) for task in open_tasks)
        counts = Counter(task["series"] for task in open_tasks if task["series"])
        assert set(counts.values()) <= {1}


def test_news_of_one_days_time_moves_that_days_occurrence(agent):
    *_, today, tomorrow = agent.chat(
        "add standup every weekday at 9:30", "standup is at 10 tomorrow", "today", "tomorrow"
    )
    assert dates(today["shown"] + tomorrow["shown"]) == ["01-04 09:30", "01-05 10:00"]


def test_a_new_time_from_now_on_is_the_whole_series(agent):
    turns = agent.chat("add standup every day at 9:30", "standup is at 10 from now on", "tomorrow")
    assert dates(turns[-1]["shown"]) == ["01-05 10:00"]


def test_an_hour_earlier_counts_from_the_current_occurrence(agent):
    agent.say("add walk every day at 6pm")
    turn = agent.at("2027-01-07 15:00").say("move 1 an hour earlier")
    assert dates(turn["changed"]) == ["01-07 17:00"]


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("friday at 7", "01-08 19:00"),
        ("friday at 7am", "01-08 07:00"),
        ("friday morning at 7", "01-08 07:00"),
        ("7:30 friday", "01-08 19:30"),
        ("friday at 11", "01-08 11:00"),
    ],
)
def test_an_hour_on_another_day_stays_near_the_tasks_own(agent, words, moment):
    turn = agent.chat("add choir tomorrow at 6pm", f"move choir to {words}")[-1]
    assert dates(turn["changed"]) == [moment]


@pytest.mark.parametrize(
    ("rule", "message", "still_ticked"),
    [
        ("every Monday", "skip 1", False),
        ("every day at 9am and 9pm", "skip 1", False),
        ("every Monday", "pause 1 until February", False),
        ("every Monday", "skip 1 on 11 Jan", True),
        ("every Monday", "move 1 to Tuesday", True),
    ],
)
def test_subtasks_are_unticked_when_their_occurrence_is_left(agent, rule, message, still_ticked):
    agent.chat(f"add clean {rule}", "add subtask to 1: hall", "add subtask to 2: mat", "complete 2")
    assert agent.say(message)["changed"]
    assert [task["status"] == "completed" for task in agent.tasks()[1:]] == [still_ticked] * 2


def day(agent, name):
    return sorted(titles(agent.say(f"what's due {name}")["shown"]))


def test_a_days_move_takes_in_its_occurrences_and_names_those_that_stay(agent):
    agent.chat("add choir every mon and wed 6pm", "add pills daily at 9am", "add dentist Wednesday")
    agent.say("add drops every mon and wed at 9am and 9pm")
    reply = agent.say("move everything on Wednesday to Thursday")["reply"]
    assert "#2 pills repeats, and still comes on Wed 6 Jan" in reply and "#4 drops repeats" in reply
    assert day(agent, "Monday") == ["choir", "drops", "pills"]
    assert day(agent, "Wednesday") == ["drops", "pills"]
    assert day(agent, "Thursday") == ["choir", "dentist", "pills"]
    agent.say(reply.split('"')[1])
    assert day(agent, "Wednesday") == ["drops"]


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("move everything on Wednesday to Thursday", []),
        ("skip everything on Wednesday", []),
        ("delete everything on Wednesday", []),
        ("complete everything on Wednesday", ["choir"]),
        ("make everything on Wednesday urgent", ["choir"]),
    ],
)
def test_a_selection_of_a_later_day_leaves_the_current_occurrence_alone(agent, message, left):
    agent.say("add choir every mon and wed 6pm")
    reply = agent.say(message)["reply"]
    assert (day(agent, "Monday"), day(agent, "Wednesday")) == (["choir"], left)
    assert ("still comes" in reply) is bool(left)


def test_a_selection_of_today_is_not_about_the_day_that_was_shown_last(agent):
    agent.say("add choir every mon and wed 6pm")
    agent.chat("what's due Wednesday", "move everything due today to Friday")
    assert (day(agent, "today"), day(agent, "Wednesday")) == ([], ["choir"])


@pytest.mark.parametrize(
    ("rule", "selection", "next_one"),
    [
        ("every day at 7am", "everything overdue", "01-05 07:00"),
        ("every day at 7am and 9pm", "everything overdue", "01-04 21:00"),
        ("every day at 9am", "everything due today", "01-05 09:00"),
        ("every day at 9am", "everything this week", "01-11 09:00"),
        ("3 days after I finish it", "everything due today", "01-07"),
        ("every day at 9am until today", "everything due today", None),
        ("every day at 9am", "everything", None),
    ],
)
def test_clearing_some_days_ends_no_series_that_has_others(agent, rule, selection, next_one):
    agent.at("2027-01-04 06:00").say(f"add pills {rule}")
    assert agent.at("2027-01-04 08:00").say(f"delete {selection}")["changed"]
    assert next(iter(dates(still_open(agent))), None) == next_one


@pytest.mark.parametrize(
    "message", ["skip 1 on Fri 8 Jan", "skip 1 on Monday", "move 1 on Fri 8 Jan to Saturday"]
)
def test_an_occurrence_can_be_named_as_lists_show_it(agent, message):
    agent.say("add choir every mon and fri 6pm")
    assert agent.at("2027-01-05 08:00").say(message)["changed"]
