import pytest

from assistant.errors import UserError
from assistant.tables import date_order, read_sheet

KNOWN = {"task": "title", "name": "title", "due date": "due"}


@pytest.mark.parametrize(
    "text",
    [
        'Task,Due date,Who\n"Tea, green",today,Sam\n',
        "TASK;due_date;Who\r\nTea, green;today;Sam",
        "sep=|\rTask|DueDate|Who\rTea, green|today|Sam\r",
        "Task\t\t\n\n Task \tDue Date\tWho\n\t\t\nTea, green \t today\tSam\t\t\n",
        '```csv\nTask, Due date, Who\n"Tea, green", today, Sam\nTask, Due date, Who\n```\n',
        "| Task | Due date | Who |\n|---|:-:|--:|\n| Tea,\xa0green | today | Sam |\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    sheet = read_sheet(text, KNOWN)
    (row,) = sheet.rows
    assert row.cells == {"title": "Tea, green", "due": "today"}
    assert (sheet.unknown, row.others) == (["Who"], {"Who": "Sam"})


def test_rows_know_their_lines_and_the_likelier_name_wins():
    first, second = read_sheet('Name,Task\r\nSam,"a\r\nb"\r\n\r\nJo,c', KNOWN).rows
    assert (first.line, first.cells, first.others) == (2, {"title": "a\nb"}, {"Name": "Sam"})
    assert second.line == 5


def test_text_with_no_known_column_is_no_table():
    assert read_sheet("a,b\n1,2\n", KNOWN) is None


@pytest.mark.parametrize("row", ['"never closed,today\nmore,rows', "Tea, green,today"])
def test_a_broken_row_is_named_by_its_line(row):
    with pytest.raises(UserError, match="line 3"):
        list(read_sheet(f"Task,Due date\nfine,today\n{row}\n", KNOWN).rows)


@pytest.mark.parametrize(
    ("cells", "day_first", "unclear"),
    [
        (["3/4/2027", "25/4/2027"], True, "3/4/2027"),
        (["4-25-27 10:30", "2027-13-01"], False, None),
        (["25/4/2027", "4/25/2027", "5/5/2027", "03.04.2027"], None, None),
    ],
)
def test_dates_that_can_be_read_only_one_way_show_the_order(cells, day_first, unclear):
    shown = date_order(cells)
    assert (shown.day_first, shown.unclear) == (day_first, unclear)
