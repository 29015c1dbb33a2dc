import pytest

from assistant.errors import UserError
from assistant.planning.hours import parse_hours

OFFICE = "Mon-Fri 09:00-18:00"


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("", OFFICE),
        ("Tue-Sat 08:30-12:00,13:00-16:00; #diy Sun 10:00-14:00", None),
        ("#Garden weekends 10am to 4pm", f"{OFFICE}; #garden Sat-Sun 10:00-16:00"),
        ('#"Side job" daily 7-9pm', f'{OFFICE}; #"side job" Mon-Sun 19:00-21:00'),
        ("monday to thursday 9-5;", "Mon-Thu 09:00-17:00"),
        ("Mondays, weds and Fri: 8.30 – 12 and 1pm-3pm", "Mon,Wed,Fri 08:30-12:00,13:00-15:00"),
        ("weekdays 9-12, 1-5", "Mon-Fri 09:00-12:00,13:00-17:00"),
        ("10-16", "Mon-Fri 10:00-16:00"),
        ("Mon-Fri 9-12; Fri 11-14", "Mon-Thu 09:00-12:00; Fri 09:00-14:00"),
        ("Sun-Tue 18:00-24:00", "Mon-Tue,Sun 18:00-24:00"),
        ("Sun 22:00-02:00", "Mon 00:00-02:00; Sun 22:00-24:00"),
        ("Sat 6pm-12am", "Sat 18:00-24:00"),
    ],
)
def test_hours_are_read_as_people_write_them_and_print_as_a_setting(written, printed):
    hours = parse_hours(written)
    assert str(hours) == (printed or written)
    assert parse_hours(str(hours)) == hours


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("Mon-Fry 9-17", '"fry" is not a day of the week'),
        ("Mon-Fri", '"Mon-Fri" has no times'),
        ("Mon 09:00", '"09:00" is not a start and an end'),
        ("Mon 09:00-25:00", '"25:00" is not a time of day'),
        ("Mon 09:00-09:00", "holds no time"),
        ("Mon 9-17 " * 500, "the limit is 2,000"),
    ],
)
def test_bad_hours_name_the_cause(written, cause):
    with pytest.raises(UserError, match=cause):
        parse_hours(written)


def test_one_week_changes_and_the_others_stay():
    hours = parse_hours("Mon 8-12; #choir Sun 10-14").updated("#choir Thu 19-21")
    assert str(hours) == "Mon 08:00-12:00; #choir Thu 19:00-21:00"
    assert [hours.lane(name) for name in ("Choir.alto", "choirs", None)] == ["choir", "", ""]
