"""Everyday talk with no key: what is done at once, what is asked about, and what is left alone."""

import random

import pytest

from assistant.language.learned.model import shipped
from assistant.language.learned.reader import MEANINGS

pytestmark = pytest.mark.in_process

LIST = (
    "add Dentist Wednesday 3pm",
    "add Pay the rent #home",
    "add Write the report #harbour",
    "add Eggs #shopping",
    "add Coffee #shopping",
    "add Choir every Monday at 7pm",
    "add Call Noor",
    "add Buy a gift for the party",
)


@pytest.fixture
def talk(agent):
    """The last turn of a chat about the list, which is left as it was."""
    agent.chat(*LIST)
    return lambda messages: agent.chat(*messages.split(" / "), options=["--dry-run"])[-1]


def rows(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


def in_short(turn):
    """Each task that was written: its id or, if it is new, its title, and what it now has."""
    lines = []
    for task in turn["changed"]:
        name = task["title"] if task["id"] > len(LIST) else str(task["id"])
        details = [
            task["due_date"] and task["due_date"][5:],
            task["due_time"],
            task["estimate"] and f"~{task['estimate']}",
            task["project"] and f"#{task['project']}",
        ]
        if task["status"] != "pending":
            details = [task["status"]]
        lines.append(" ".join(filter(None, [name, *details])))
    return " + ".join(lines)


def check(talk, table, judge):
    wanted = dict(rows(table))
    assert {messages: judge(talk(messages)) for messages in wanted} == wanted


def test_errands_and_appointments_with_a_date_are_added_at_once(talk):
    table = """
        ring the plumber tmrw 11am                | ring the plumber 01-05 11:00
        I need to return the sander on Sunday     | return the sander 01-10
        we have a viewing friday at 5:30          | a viewing 01-08 17:30
        eye test sat 11                           | eye test 01-09 11:00
        kiln firing fri 2-5                       | kiln firing 01-08 14:00 ~180
        kiln class wed 6-8pm                      | kiln class 01-06 18:00 ~120
        edit photos by the 15th, about 6 hours    | edit photos 01-15 ~360
        Siri, remind me to oil the lock           | oil the lock
        add trim the hedge 45m                    | trim the hedge ~45
        add return skates to the library          | return skates to the library
        20 min call with Ida friday at 3          | call with Ida 01-08 15:00 ~20
        yard duty thursday 3.15                   | yard duty 01-07 15:15
        the roofer is coming on friday at 9am     | roofer 01-08 09:00
        judo course 7 feb 9.30am to 11.30am       | judo course 02-07 09:30 ~120
        bake sale sat 11am to 1pm                 | bake sale 01-09 11:00 ~120
        on friday at 5pm I have physio            | physio 01-08 17:00
        add sand the deck friday, for home        | sand the deck 01-08 #home
        set a reminder for standup for noon today | standup 01-04 12:00
        I'll ring the bank tomorrow               | ring the bank 01-05
        on friday I'm going to wash the car       | wash the car 01-08
        i should prob sweep the yard tmrw         | sweep the yard 01-05
        chapter 3 due friday                      | chapter 3 01-08
        bio lab 2 is due friday                   | bio lab 2 01-08
        I have to turn in seating plans on Friday | turn in seating plans 01-08
        Ida has fencing Tuesdays                  | Ida has fencing 01-05
    """
    check(talk, table, in_short)


def test_a_reminder_may_be_asked_for_in_a_roundabout_way(talk):
    table = """
        would you mind reminding me to oil the lock on friday | oil the lock 01-08
        tomorrow I need a reminder to oil the lock            | oil the lock 01-05
        make sure I oil the lock tomorrow                     | oil the lock 01-05
        I have to oil the lock at 2pm, remind me              | oil the lock 01-04 14:00
        I have to oil the lock at 2pm, remind me at 1pm       |
        don't remind me to oil the lock tomorrow              |
        you never reminded me to oil the lock                 |
        make sure the lock has oil in it                      |
    """
    check(talk, table, in_short)


def test_facts_are_edits(talk):
    table = """
        3 due wed                                 | 3 01-06 #harbour
        the dentist is on Thursday                | 1 01-07 15:00
        dentist got bumped to friday, same time   | 1 01-08 15:00
        move the dentist an hour earlier          | 1 01-06 14:00
        move everything on Wednesday to Thursday  | 1 01-07 15:00
        3 is 2h                                   | 3 ~120 #harbour
        the gift is for home                      | 8 #home
        got the eggs and coffee                   | 4 completed + 5 completed
        rent is paid                              | 2 completed
        spoke to Noor                             | 7 completed
        cancel the dentist                        | 1 deleted
        delete my 3pm reminder                    | 1 deleted
        choir is cancelled today                  | 6 01-11 19:00
        cancle the dentist                        | 1 deleted
        piad the rent                             | 2 completed
        the dentist's been moved to friday        | 1 01-08 15:00
        cancel the dentist, the tooth is fine     | 1 deleted
        the surgery rang, so move 1 to friday     | 1 01-08 15:00
        honestly, rent paid lol                   | 2 completed
        the report'll take an hour                | 3 ~60 #harbour
        skip this week's choir                    | 6 01-11 19:00
        change the dentist to an hour earlier     | 1 01-06 14:00
        rang Noor                                 | 7 completed
        Noor's away so no choir today             | 6 01-11 19:00
        choir is at 8pm this week                 | 6 01-04 20:00
        make my dentist reminder an hour later    | 1 01-06 16:00
        the dentist doesn't need a date           | 1
        ad fix the gate tomorrow                  | fix the gate 01-05
    """
    check(talk, table, in_short)


def test_follow_ups(talk):
    table = """
        add order cards tuesday / no, I meant Thursday                 | order cards 01-07
        add order cards tuesday / not tuesday, friday                  | order cards 01-08
        add order cards tuesday / at 3pm                               | order cards 01-05 15:00
        add order cards tuesday / zib zab / actually thursday          | order cards 01-07
        add swim tomorrow 7am / sorry, 6:45                            | swim 01-05 06:45
        add order cards / it's for harbour                             | order cards #harbour
        add order cards / harbour project                              | order cards #harbour
        add order cards / for 40 minutes                               | order cards ~40
        add cancel the gym / the gym is cancelled                      | cancel the gym completed
        add jam to shopping / also honey                               | honey #shopping
        add order cards tuesday / and buy stamps the same day          | buy stamps 01-05
        move 7 to friday / same for 8                                  | 8 01-08
        got the eggs / and the coffee                                  | 5 completed
        add order cards / buy stamps / yes, tomorrow                   | buy stamps 01-05
        light bulbs / and tape / also glue / yes                       | light bulbs + tape + glue
        3 due friday / the report needs to be done by Wednesday        | 3 01-06 #harbour
        what's tomorrow / no, I meant Wednesday                        |
    """
    check(talk, table, in_short)


def test_a_second_reminder_follows_the_first(talk):
    turn = talk("add swim friday 6pm / remind me the day before / also 2 hours before")
    assert turn["calls"][0]["arguments"] == {"task_id": "it", "remind": "2 hours before"}


def test_a_checklist_is_reset_with_each_item_once(agent):
    packing = ["add socks and tent to my packing list", "packed everything"]
    turn = agent.chat(*packing, *packing, "reset my packing list")[-1]
    assert [(task["id"], task["status"]) for task in turn["changed"]] == [
        (3, "pending"),
        (4, "pending"),
    ]


def test_a_course_of_doses(agent):
    agent.say("add give Ida penicillin at 9am and 9pm for 5 days")
    assert agent.say("gave both doses today")["question"]  # they are still to come
    agent.at("2027-01-05T07:00")
    turn = agent.say("gave both doses yesterday")
    done = [task["due_time"] for task in turn["changed"] if task["status"] == "completed"]
    assert done == ["09:00", "21:00"]
    assert "7 more times" in agent.say("how many doses left")["reply"]


def test_several_things_in_one_message(talk):
    table = """
        add wash car sat, mow lawn on Sunday        | wash car 01-09 + mow lawn 01-10
        call Bo tomorrow at 3 and email Al at 5     | call Bo 01-05 15:00 + email Al 01-05 17:00
        add rice, pasta and leeks to #home          | rice #home + pasta #home + leeks #home
        add buy rice, pasta and leeks               | buy rice, pasta and leeks
        add email Prof. Diaz friday                 | email Prof. Diaz 01-08
        paid the rent, and the dentist is on friday | 2 completed + 1 01-08 15:00
        move 7 to thursday and 8 to friday          | 7 01-07 + 8 01-08
    """
    check(talk, table, in_short)


def test_questions(talk):
    table = """
        what's wednesday                  | 1
        what's left for harbour           | 3
        am I free on wednesday?           | 1
        shopping                          | 4 5
        what time is the dentist          | 1
        is the gift on my to-do list?     | 8
        what's tomorrow / and wednesday?  | 1
        show tasks added yesterday        |
    """
    check(talk, table, lambda turn: " ".join(str(task["id"]) for task in turn["shown"]))
    assert talk("add swim / what time is it")["calls"][0]["tool"] == "get_datetime"


def test_doubt_is_a_question_about_the_best_guess(talk):
    table = """
        dentist thursday                     | Move #1 Dentist to Thu 7 Jan, 15:00?
        the party is on Saturday             | Move #8 Buy a gift for the party to Sat 9 Jan?
        finish the report                    | Complete #3 Write the report?
        Noor finished                        | Complete #7 Call Noor?
        7 14 feb                             | Move #7 Call Noor to Sun 14 Feb?
        apparently 7 is due friday           | Move #7 Call Noor to Fri 8 Jan?
        cancel choir                         | Skip #6 Choir (Mon 4 Jan, 19:00)?
        light bulbs                          | Add "light bulbs" as a task?
        my knee aches today                  | Add "my knee aches" (Mon 4 Jan) as a task?
        add book a table for Friday          | Add "book a table" (Fri 8 Jan)?
        add buy milk tomorrow, no, Friday    | Add "buy milk" (Fri 8 Jan)?
        I can't face the rent, do it friday  | Move #2 Pay the rent to Fri 8 Jan?
        complete 7 / undo / oops             | Complete #7 Call Noor?
    """
    for messages, question in rows(table):
        asked = talk(messages)
        assert asked["reply"].endswith(f"{question} (yes/no)"), messages
        assert not asked["changed"] and talk(f"{messages} / yes")["changed"]


@pytest.mark.parametrize(
    "message",
    ["add jabs for Ida 1/20 at 3:15 and Tom at 3:45", "add pitch due jan 14 start jan 11"],
)
def test_yes_in_advance_does_not_answer_for_a_guess(agent, message):
    turn = agent.say(message, "--yes")
    assert turn["question"] and not agent.tasks()


def test_pleasantries_and_limits_get_one_line_and_no_offer(talk):
    for message in (
        "hi",
        "Thank you!",
        "👍",
        "good night",
        "ok cool",
        "hiii",
        "thx bro",
        "smashing, cheers",
    ):
        turn = talk(message)
        assert turn["via"] == "local" and not turn["question"] and "\n" not in turn["reply"]
    assert "remind me in 20 minutes" in talk("set a timer for five minutes")["reply"]
    for message in ("do I need a visa for Peru", "tell me a joke", "take the jam off my list"):
        assert not talk(message)["question"], message


def test_a_question_needs_no_question_mark(talk):
    table = """
        is the rent urgent                  | 2
        is 3 low priority                   | 3
        is the report 2 hours               | 3
        is the deadline for the rent friday | 2
        has the rent been paid              | 2
        will the report take an hour        | 3
        did Noor call                       | 7
        did the dentist move to friday      | 1
        the rent is paid right              | 2
        show 2 / is it urgent               | 2
        are the eggs on my shopping list    | 4
        is the gift on my shopping list     |
    """
    for message, shown in rows(table):
        turn = talk(message)
        assert not (turn["changed"] or turn["question"]), message
        assert " ".join(str(task["id"]) for task in turn["shown"]) == shown, message


def test_a_deed_that_only_prepares_for_a_task_does_not_finish_it(talk):
    table = """
        add ski trip 15 Jan / paid for the ski trip       |
        add ski trip 15 Jan / signed up for the ski trip  |
        paid the dentist                                  |
        add aspirin daily at 8am / bought aspirin         |
        add Ida's drops today / took my drops             |
        add Ida's drops today / gave Ida's drops          | Ida's drops completed
        add gas bill friday / paid the gas bill           | gas bill completed
    """
    check(talk, table, in_short)


def test_some_of_a_series_days_are_not_the_series(talk):
    table = """
        add aspirin daily at 8am and 8pm / stop aspirin at weekends     |
        add aspirin daily at 8am and 8pm / cancel aspirin every evening |
        add judo every tuesday and friday / cancel judo on fridays      |
        cancel choir on mondays                                         | 6 deleted
    """
    check(talk, table, in_short)


def test_a_carer_asks_and_tells_of_someone_elses_doses(talk):
    drops = "add Ida's drops daily at 8:30am"
    assert talk(f"{drops} / did Ida have her drops?")["reply"].startswith("No. #9 Ida's drops")
    assert talk(f"{drops} / Ida had her drops / yes")["changed"][0]["status"] == "completed"
    assert not talk(f"{drops} / Tom had his drops")["question"]


def test_an_order_after_a_no_is_that_order(talk):
    assert in_short(talk("no, the dentist is cancelled")) == "1 deleted"
    assert not talk("no, call the dentist's wife")["question"]


def test_talk_about_tasks_changes_nothing(talk):
    remarks = [
        "I almost finished the report",
        "I was going to mark the rent done but it bounced",
        "I want to pay the rent",
        "Noor called",
        "Ida paid the rent",
        "stop deleting my reminders",
        "I finished 3 tasks",
        "delete 3, no wait, 4",
        "delete everything except 3",
        "check the report",
        "I need to know what is on my packing list",
        "have I got a warning an hour before the dentist",
        "got the dentist tomorrow",
        "I no longer want to cancel the dentist",
        "I don't need to do the report tomorrow",
        "remind me to oil the lock tomorrow, just kidding",
        "Ida's covering my shift on saturday, delete it",
    ]
    assert [message for message in remarks if talk(message)["changed"]] == []


def test_a_name_takes_no_word_that_changes_the_meaning(talk):
    table = """
        move the dentist up an hour                             | 1 01-06 14:00
        add pick up parcel friday / move the parcel up a day    | pick up parcel 01-07
        add pick up parcel friday / push parcel up a day        | pick up parcel 01-07
        add pick up parcel / picked up the parcel               | pick up parcel completed
        add book 2 tickets / delete 2 tasks                     |
        add book 2 tickets / move 2 tasks to friday             |
        delete the party call                                   |
        delete the party appointment                            |
        add мой дом / complete мои                              |
    """
    check(talk, table, in_short)
    assert "Which 2 tasks?" in talk("delete 2 tasks")["reply"]
    for question in ("what time is it", "what's the date"):
        assert talk(f"add time and date stamp / {question}")["calls"][0]["tool"] == "get_datetime"


def test_a_reading_that_leaves_words_unused_asks_and_names_them(talk):
    table = """
        complete the dentist for friday              | friday
        move the report to friday #home              | #home
        the dentist is friday for 30 minutes         | friday
        delete the dentist tomorrow                  | tomorrow
        cancel the eggs next month                   | next month
        delete the dentist invoice                   | invoice
    """
    for message, unused in rows(table):
        turn = talk(message)
        assert f'That leaves out "{unused}".' in turn["reply"], message
        assert turn["question"] and not turn["changed"]


def test_a_day_or_a_detail_limits_what_is_changed(talk):
    table = """
        complete all tasks for wednesday                          | 1 completed
        done with everything for wednesday                        | 1 completed
        done with the report for today                            |
        I'm done with the report for now                          |
        take the dentist off wednesday                            |
        move the dentist to monday and tuesday                    |
        move the dentist to jan 12-14                             |
        push the dentist back 2                                   |
        the report takes 2 hours a day                            |
        list / complete both                                      |
        clear friday                                              |
        show 1 / remove the date                                  | 1
        show 1 / remove the time                                  | 1 01-06
        add subtask to 3: outline / delete the subtasks of report | outline deleted
        add tax deadline / delete the tax deadline                | tax deadline deleted
        add oil lock / 9 append today                             | oil lock today
    """
    check(talk, table, in_short)


def test_a_time_of_day_is_not_widened_to_the_whole_day(talk):
    table = """
        delete everything wednesday afternoon / yes         | 1 deleted
        delete all tasks wednesday at 3pm                   | 1 deleted
        complete everything wednesday morning / yes         | run completed
        move everything after 1pm tomorrow to friday        |
        delete everything wednesday before 10               |
        add nap today 2pm / delete everything this afternoon / yes | nap deleted
        add pill daily 9am / delete everything wednesday morning / yes | run deleted
        delete all 2 hour tasks                             |
    """
    check(lambda messages: talk(f"add run wednesday 8am / {messages}"), table, in_short)


def test_having_to_cancel_something_is_an_errand(talk):
    for message in ("I need to cancel the dentist", "gotta cancel the dentist"):
        assert talk(message)["reply"] == 'Add "cancel the dentist" as a task? (yes/no)'


def test_closing_the_wrong_task_is_put_right(talk):
    table = """
        delete 7 / sorry I meant 8      | 7 + 8 deleted
        complete Noor / no, the gift    | 7 + 8 completed
        move 7 to friday / I meant 8    |
    """
    check(talk, table, in_short)


def test_several_days_in_a_new_task(talk):
    table = """
        add fair jan 12-14                   | fair jan 12-14 01-12
        add fair 12-14 jan #home             | fair 12-14 jan 01-12 #home
        add leave from 3 Feb to 10 Feb       | leave from 3 Feb to 10 Feb 02-03
        add trip friday to sunday            | trip friday to sunday 01-08
        add book inn feb 3-5 tomorrow        | book inn feb 3-5 01-05
        add fair jan 12 - 2pm                | fair 01-12 14:00
        add swim tue thu sat 7am             | swim 01-05 07:00
        add swim tue thu 7am                 |
        add swim tue and thu 7am / yes       | swim 01-05 07:00
        add swim tue-thu 7am                 |
        add swim tue-thu 7am / yes           | swim 01-05 07:00
        add fair friday or saturday          |
        add Oslo Jan 20 return Jan 27 / yes  | Oslo return Jan 27 01-20
        add lunch with Tod                   | lunch with Tod
        add standup tod 3pm                  | standup 01-04 15:00
        add standup tom 9am / yes            | standup 01-05 09:00
        add lunch with tom 1pm               | lunch with tom 01-04 13:00
    """
    check(talk, table, in_short)


def test_the_words_on_both_sides_of_a_marker_stay_apart(talk):
    table = """
        add pay bill 15 #home jan 20                  | pay bill 15 01-20 #home
        add part 3 #home may 5                        | part 3 05-05 #home
        add part 3 deadline jan 22 about 12 hours     | part 3 ~720
    """
    check(talk, table, in_short)


def test_an_absence_before_a_move_is_only_its_reason(talk):
    turn = talk("I'm off sick today. move 3 to friday")
    assert [call["tool"] for call in turn["calls"]] == ["edit_task"]


def test_no_hedged_order_is_carried_out(talk):
    orders = ["drop the dentist", "push the rent to friday", "mark 3 done", "skip choir"]
    facts = ["the report is done", "I paid the rent", "the dentist is cancelled"]
    before_order = [
        "don't",
        "not going to",
        "maybe I should",
        "Ida wants to",
        "if it snows,",
        "Ida said,",
    ]
    before_fact = ["I wish", "once", "Ida thinks", "I doubt", "suppose"]
    after = [", or maybe not", " if Ida agrees", "?", ", just kidding", ". no wait", ", I think"]
    hedged = [f"{hedge} {order}" for hedge in before_order for order in orders]
    hedged += [f"{hedge} {fact}" for hedge in before_fact for fact in facts]
    hedged += [f"{said}{hedge}" for hedge in after for said in orders + facts]
    sample = random.Random(13).sample(hedged, 50)
    assert [message for message in sample if talk(message)["changed"]] == []


def test_with_a_key_doubt_goes_to_the_model(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    agent.chat(*LIST)
    doubtful = [
        "add the first three",
        "add what we discussed",
        "add everything from the email",
        "add a work task to update the roadmap",
        "add file taxes by tax day",
        "find duplicates",
        "which of my tasks could be done from the sofa?",
        "show me my tasks about the party",
        "show me everything about the harbour",
        "light bulbs",
        "dentist thursday",
    ]
    groq.script(*["Noted."] * (len(doubtful) + 1))
    assert {agent.say(message)["via"] for message in doubtful} == {"model"}
    assert agent.say("complete the second one")["via"] == "model"  # no list was shown
    assert {agent.say(message)["via"] for message in ("got the eggs", "thanks")} == {"local"}


def test_every_intent_has_a_meaning(agent):
    agent.say("hello there")
    assert {*MEANINGS, "other"} == set(shipped().intents)


def test_an_exact_form_does_not_load_the_reader(agent):
    script = """
import sys, task_agent
for message in ("add milk and eggs tomorrow", "today", "complete 1", "undo", "what's on my list?"):
    task_agent.run_agent(message, [])
print("assistant.language.learned" in sys.modules)
"""
    assert agent.python(script) == "False\n"


def test_a_length_after_to_is_the_tasks_length_and_not_its_date(talk):
    table = """
        change the report to 3 hours                        | 3 ~180 #harbour
        add an hour to the report                           | 3 ~60 #harbour
        3 takes 2h / add another 20 minutes to the report   | 3 ~140 #harbour
        add 2 days to the dentist                           | 1 01-08 15:00
        change the dentist to in 3 days                     | 1 01-07 15:00
        change the report to the garden project             | 3 #garden
    """
    check(talk, table, in_short)


def test_a_change_that_keeps_a_word_of_the_title_is_offered_as_a_new_title(talk):
    asked = talk("change coffee to decaf coffee")
    assert (asked["changed"], bool(asked["question"])) == ([], True)
    assert talk("change coffee to decaf coffee / yes")["changed"][0]["title"] == "decaf coffee"
