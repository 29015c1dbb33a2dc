"""Servers that are odd, down, emptied or not to be trusted."""

from copy import deepcopy

import pytest

from assistant.sync import pull, rounds, standing, upload
from assistant.sync.caldav.account import Account
from config import CalDAV as Login
from tests.support.caldav import HOME, PASSWORD, CalDAV, edited, item
from tests.support.server import Response

pytestmark = pytest.mark.in_process


def sync(agent, *options):
    return agent.say("sync", *options)["reply"]


def fill(agent, server, count, **more):
    for number in range(count):
        server.store(f"{number}.ics", edited(item(number, f"Task {number}"), **more))
    assert sync(agent).startswith("In sync.")


def remove(server, count):
    for number in range(count):
        server.store(f"{number}.ics", None)


def failing(server, method, answer, after=0):
    """The method works so many times, and then gets this answer."""
    seen = []

    def interfere(request):
        seen.extend([request] * (request.method == method))
        return answer if request.method == method and len(seen) > after else None

    server.interfere = interfere


@pytest.mark.parametrize(
    ("size", "gone", "more", "asks"),
    [
        (10, 9, {}, True),
        (5, 3, {}, True),
        (30, 11, {}, True),
        (30, 10, {}, False),
        (30, 11, {"STATUS": "COMPLETED"}, False),
        (6, 3, {}, False),
        (4, 4, {}, False),
    ],
)
def test_when_vanished_tasks_wait_for_a_question(agent, caldav, size, gone, more, asks):
    fill(agent, caldav, size, **more)
    remove(caldav, gone)
    assert agent.say("sync")["question"] is asks
    assert sum(task["status"] == "deleted" for task in agent.tasks()) == (0 if asks else gone)


def test_the_question_stays_until_it_is_answered_and_a_yes_can_be_undone(agent, caldav):
    fill(agent, caldav, 10)
    remove(caldav, 9)
    agent.env["TASK_AGENT_CONVERSATION"] = "terminal"
    assert agent.say("sync")["question"]
    agent.say("add Mow", "--yes")
    again = agent.run("sync")
    assert again.returncode == 1 and "9 tasks vanished" in again.stdout
    assert len(caldav.texts()) == 2
    agent.say("yes")
    assert sorted(agent.open_titles()) == ["Mow", "Task 9"]
    agent.say("undo")
    assert sync(agent).startswith("In sync.") and len(caldav.texts()) == 11
    for name in [*caldav.texts()][1:]:
        caldav.store(name, None)
    assert sync(agent, "--yes").startswith("In sync.") and len(agent.open_titles()) == 1


def test_a_yes_covers_only_the_tasks_that_were_asked_about(agent, caldav):
    fill(agent, caldav, 10)
    remove(caldav, 9)
    say = agent.conversation()
    say("sync")
    caldav.store("9.ics", None)
    sync(agent)
    assert "10 tasks vanished" in say("yes")["reply"] and len(agent.open_titles()) == 10


def test_tasks_that_come_back_need_no_answer(agent, caldav):
    fill(agent, caldav, 10)
    taken = caldav.calendars.pop("tasks")
    assert agent.say("sync")["question"] and not caldav.calendars
    caldav.calendars["tasks"] = taken
    assert sync(agent) == "In sync." and len(agent.open_titles()) == 10


@pytest.mark.parametrize("day", ["04", "09"])
def test_a_small_list_on_a_server_that_was_replaced_is_not_emptied(agent, caldav, day):
    fill(agent, caldav, 2)
    agent.at(f"2027-01-{day} 12:00")
    caldav.make()
    assert agent.say("sync")["question"] and len(agent.open_titles()) == 2


def test_another_account_is_joined_and_the_old_one_left_alone(agent, caldav):
    fill(agent, caldav, 6, LOCATION="Shed")
    with CalDAV() as new:
        agent.env |= new.settings
        assert sync(agent).startswith("In sync.")
        assert ["LOCATION:Shed" in text for text in new.texts().values()] == [True] * 6
    assert len(caldav.texts()) == len(agent.open_titles()) == 6


def test_a_server_that_is_restored_from_a_backup_takes_back_no_edit(agent, caldav):
    agent.say("add Mow")
    sync(agent)
    ((name, old),) = caldav.texts().items()
    agent.say("rename Mow to Mow the lawn")
    sync(agent)
    caldav.store(name, edited(old, PRIORITY="1"))
    sync(agent)
    assert [(x["title"], x["priority"]) for x in agent.tasks()] == [("Mow the lawn", "high")]
    assert "SUMMARY:Mow the lawn" in caldav.texts()[name]


@pytest.mark.parametrize("has_tokens", [True, False])
@pytest.mark.parametrize("batch", [1, 500])
def test_a_server_that_is_put_back_is_sent_what_it_lost(
    agent, caldav, another, monkeypatch, has_tokens, batch
):
    monkeypatch.setattr(pull, "BATCH", batch)
    other, caldav.has_tokens = another(), has_tokens
    agent.chat("add fig", "add pill daily", "add plum", "sync")
    backup = deepcopy(caldav.calendars)
    agent.chat("rename fig to big fig", "complete pill", "add newer", "delete plum", "sync")
    sync(other)
    caldav.calendars = backup
    for machine in (agent, other, agent):
        assert sync(machine).startswith("In sync.")
        assert sorted(machine.open_titles()) == ["big fig", "newer", "pill"]
    assert len(caldav.texts()) == 4


def test_a_token_that_has_gone_back_is_sign_enough_even_right_after_a_write(agent, caldav):
    agent.chat("add fig", "sync")
    backup = deepcopy(caldav.calendars)
    agent.chat("add newer", "sync")
    caldav.calendars = backup
    assert sync(agent) == "In sync. Sent 1 change." and len(caldav.texts()) == 2


def test_an_apps_edit_is_not_taken_back_either(agent, caldav):
    agent.chat("add fig", "sync")
    ((name, old),) = caldav.texts().items()
    caldav.store(name, edited(old, SUMMARY="kiwi", SEQUENCE="1", LAST_MODIFIED="20270105T090000Z"))
    sync(agent.at("2027-01-05 12:00"))
    caldav.store(name, old)
    sync(agent)
    assert agent.open_titles() == ["kiwi"] and "SUMMARY:kiwi" in caldav.texts()[name]


@pytest.mark.parametrize("sign", ["token forgotten", "no record", "old item edited"])
def test_a_server_that_may_have_been_put_back_ends_no_series_unasked(agent, caldav, sign):
    agent.chat("add fig", "add kiwi", "add pill daily", "sync")
    name, old = [*caldav.texts().items()][-1]
    agent.chat("complete pill", "sync")
    following, calendar = [*caldav.texts()][-1], caldav.calendars["tasks"]
    if sign == "no record":
        del calendar.items[following]
    else:
        caldav.store(following, None)
    if sign == "token forgotten":
        calendar.born = caldav.version
    if sign == "old item edited":
        caldav.store(name, edited(old, LOCATION="Home", LAST_MODIFIED="20270105T090000Z"))
    asked, _ = agent.at("2027-01-05 12:00").chat("sync", "no")
    assert "1 task vanished" in asked["reply"]
    assert agent.open_titles() == ["fig", "kiwi", "pill"] and len(caldav.texts()) == 4


@pytest.mark.parametrize(
    "answer",
    [
        Response("", 500),
        Response("<html>Sign in</html>"),
        Response('<multistatus xmlns="DAV:"><response>', 207),
        Response('<multistatus xmlns="DAV:"/>', 207),
    ],
)
@pytest.mark.parametrize("method", ["PROPFIND", "REPORT"])
def test_an_answer_that_says_nothing_deletes_nothing(agent, caldav, method, answer):
    fill(agent, caldav, 3)
    caldav.store("new.ics", item("new", "New"))
    failing(caldav, method, answer, after=method == "PROPFIND")
    sync(agent.at("2027-01-06 08:00"))
    assert len(agent.open_titles()) >= 3
    caldav.interfere = lambda request: None
    sync(agent.at("2027-01-08 08:00"))
    assert len(agent.open_titles()) == 4


def test_an_item_that_a_listing_leaves_out_is_not_taken_for_deleted(agent, caldav):
    fill(agent, caldav, 3)
    caldav.unlisted = {"1.ics"}
    assert sync(agent.at("2027-01-06 08:00")) == "In sync."


def test_a_change_that_the_token_misses_is_found_within_a_day(agent, caldav):
    fill(agent, caldav, 1)
    caldav.calendars["tasks"].items["0.ics"] = 99, item(0, "Changed")
    sync(agent.at("2027-01-05 09:00"))
    assert agent.open_titles() == ["Changed"]


@pytest.mark.parametrize("habit", [{"has_tokens": False}, {"gives_etags": False}, {"page": 2}])
def test_servers_habits(agent, caldav, habit):
    vars(caldav).update(habit)
    agent.say("add Mow")
    sync(agent)
    agent.say("rename Mow to Weed")
    fill(agent, caldav, 5)
    remove(caldav, 1)
    sync(agent)
    assert len(agent.open_titles()) == len(caldav.texts()) == 5
    assert any("SUMMARY:Weed" in text for text in caldav.texts().values())


def test_with_no_change_it_makes_one_request(agent, caldav):
    fill(agent, caldav, 3)
    caldav.requests.clear()
    assert sync(agent) == "In sync." and len(caldav.requests) == 1


@pytest.mark.parametrize(
    "damage",
    [
        "not a calendar",
        item(1, "Task 1", "DUE:soon"),
        item(1, "Task\x01 1", "DUE:soon"),  # which spoils the XML around it too
    ],
)
def test_a_damaged_item_costs_only_itself_and_is_not_written_over(agent, caldav, damage):
    fill(agent, caldav, 3)
    agent.say("make 2 urgent")
    caldav.store("1.ics", damage)
    caldav.store("2.ics", item(2, "Changed"))
    caldav.store("event.ics", item("e", "Party").replace("VTODO", "VEVENT"))
    reply = sync(agent)
    assert "Changed" in agent.open_titles() and len(agent.open_titles()) == 3
    assert "1.ics can't be read" in reply and caldav.texts()["1.ics"] == damage
    caldav.store("1.ics", item(1, "Mended"))
    assert sync(agent).startswith("In sync.") and "PRIORITY:1" in caldav.texts()["1.ics"]


def test_a_first_sync_shows_progress_and_goes_on_where_it_was_cut_off(agent, caldav, monkeypatch):
    monkeypatch.setattr(pull, "BATCH", 2)
    monkeypatch.setattr(upload, "BATCH", 2)
    agent.chat("add Old", "done Old", "add Mow", "add Weed")
    for number in range(5):
        caldav.store(f"{number}.ics", item(number, f"Task {number}"))
    failing(caldav, "REPORT", Response(status=503), after=1)
    assert "busy or down" in sync(agent) and len(agent.tasks()) == 5
    failing(caldav, "PUT", Response(status=503), after=2)
    shown = []
    with agent.running(), pytest.raises(rounds.ServerError):
        rounds.sync(shown.append)
    assert {"Fetching tasks: 2 of 3", "Sending tasks: 2 of 3"} <= set(shown)
    assert not any("SUMMARY:Old" in text for text in caldav.texts().values())
    caldav.interfere = lambda request: None
    assert sync(agent).endswith("Sent 1 change.") and len(caldav.texts()) == 8


def test_an_undo_holds_though_the_answer_to_the_edit_was_lost(agent, caldav):
    fill(agent, caldav, 1)
    agent.say("rename Task 0 to Mow")

    def lose_the_answer(request):
        if request.method == "PUT":
            caldav.store("0.ics", request.body.decode())
            return Response(status=504)
        return None

    caldav.interfere = lose_the_answer
    sync(agent)
    agent.say("undo")
    caldav.interfere = lambda request: None
    sync(agent)
    assert agent.open_titles() == ["Task 0"] and "SUMMARY:Task 0" in caldav.texts()["0.ics"]


def test_a_task_that_is_in_two_lists_becomes_one_and_neither_copy_is_lost(agent, caldav):
    agent.say("share #shopping")
    caldav.store("a.ics", item("a", "Oat milk"))
    caldav.store("a.ics", item("a", "Soy milk"), "shopping")
    sync(agent)
    assert agent.open_titles() == ["Soy milk"] and not caldav.texts()
    assert "Oat milk" in agent.say("history of 1")["reply"]


def test_an_occurrence_that_is_moved_on_two_machines_is_one_task(agent, caldav, another):
    other = another()
    agent.chat("add choir every mon and wed 6pm", "sync")
    sync(other)
    agent.say("move 1 on Wednesday to Thursday")
    other.at("2027-01-04 09:00").say("move 1 on Wednesday to Friday")
    for machine in (agent.at("2027-01-04 10:00"), other, agent):
        sync(machine)
    assert agent.open_titles() == other.open_titles() == ["choir", "choir"]
    assert agent.tasks()[1]["due_date"] == other.tasks()[1]["due_date"]


def test_only_a_long_outage_is_trouble(agent, caldav):
    failing(caldav, "PROPFIND", Response(status=503))
    for moment, is_trouble in (("08:00", False), ("09:00", False), ("15:00", True)):
        sync(agent.at(f"2027-01-04 {moment}"))
        with agent.running():
            assert bool(standing.trouble(rounds.clock.now())) is is_trouble


@pytest.mark.parametrize(
    ("lists", "chosen"),
    [
        ({}, "task-agent"),
        ({"events": {"kind": "VEVENT"}, "mine": {}}, "mine"),
        ({"theirs": {"owner": "/people/bo/"}}, "task-agent"),
        ({"one": {}, "two": {"title": "Tasks"}}, "two"),
        ({"one": {"note": "Task Agent {}"}, "two": {"title": "Tasks"}}, "one"),
        ({"one": {}, "two": {}}, "task-agent"),
    ],
)
def test_the_list_that_an_accounts_address_leads_to(agent, caldav, lists, chosen):
    caldav.calendars.clear()
    for name, more in lists.items():
        caldav.make(name, **{"title": name} | more)
    agent.env["CALDAV_URL"] = caldav.url
    agent.chat("add Mow", "sync")
    assert [name for name in caldav.calendars if caldav.texts(name)] == [chosen]


def test_an_address_in_an_answer_that_cannot_be_read_is_a_fault_of_the_server(agent, caldav):
    principal = "<current-user-principal><href>//[</href></current-user-principal>"
    about = f"<response><href>/</href><propstat><prop>{principal}</prop></propstat></response>"
    failing(caldav, "PROPFIND", Response(f'<multistatus xmlns="DAV:">{about}</multistatus>', 207))
    assert "an address that can't be read" in sync(agent)


def test_the_password_follows_no_redirect_to_another_server(agent, caldav):
    with CalDAV() as other:
        elsewhere = Response(status=307, headers={"Location": f"{other.url}{HOME}tasks/"})
        failing(caldav, "PROPFIND", elsewhere)
        assert "password was not sent there" in sync(agent) and not other.requests


@pytest.mark.parametrize(
    ("ours", "other", "is_ours"),
    [
        ("https://example.org", "https://EXAMPLE.org:443/dav/", True),
        ("https://example.org", "https://dav.example.org/", True),
        ("https://caldav.icloud.com", "https://p42-caldav.icloud.com:443/1/", True),
        ("https://example.org", "http://example.org/", False),
        ("https://example.org", "https://example.org:8443/", False),
        ("https://example.org", "https://notexample.org/", False),
        ("https://ada.example.org", "https://bo.example.org/", False),
        ("https://example.org", "https://other.test\\@example.org/", False),
    ],
)
def test_which_addresses_are_the_accounts(ours, other, is_ours):
    assert Account(Login(ours, "ada", PASSWORD, False)).owns(other) is is_ours  # no request is made


def test_plain_http_is_refused_beyond_this_machine(agent, caldav):
    with pytest.raises(rounds.ServerError, match="Plain http"):
        Account(Login("http://nas.test/", "ada", PASSWORD, False))
    assert Account(Login("http://nas.test/", "ada", PASSWORD, True)).host == "nas.test"


def test_a_saved_password_is_not_sent_to_another_address(agent, caldav):
    saved = "".join(f"{name}={text}\n" for name, text in caldav.settings.items())
    (agent.config / ".env").write_text(saved)
    del agent.env["CALDAV_PASSWORD"]
    assert sync(agent) == "In sync."
    with CalDAV() as other:
        agent.env["CALDAV_URL"] = other.settings["CALDAV_URL"]
        assert "refused the user name or the password" in sync(agent)


def test_the_password_is_in_no_output_wherever_it_was_given_or_quoted(agent, caldav):
    del agent.env["CALDAV_PASSWORD"]
    agent.env["CALDAV_URL"] = agent.env["CALDAV_URL"].replace("//", f"//ada:{PASSWORD}@")
    caldav.store("a.ics", item("a", f"It is {PASSWORD}"))
    caldav.store("b.ics", item("b", "Bad", f"{'x' * 25} {PASSWORD}"))
    agent.say("add Mow")
    failing(caldav, "PUT", Response(f'<error xmlns="DAV:"><{PASSWORD}/></error>', 400))
    turn = agent.say("sync")
    assert "refused" in turn["reply"] and "It is [secret]" in agent.open_titles()
    assert "correct-h" not in str(turn) and b"correct-h" not in agent.database.read_bytes()
