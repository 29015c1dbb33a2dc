import random
from decimal import Decimal
from fractions import Fraction

import pytest

from assistant.errors import UserError
from assistant.skills.calculator.arithmetic import evaluate, find_sum, is_arithmetic
from tests.support.groq import call
from tests.support.lookups import replies, tool_result

pytestmark = pytest.mark.in_process

ANSWERS = {
    "What is 15% of 847 plus the square root of 144?": "139.05",
    "0.1 + 0.2": "0.3",
    "what's 2^100": "1267650600228229401496703205376",
    "calculate 2 ** 3 ** 2 - pow(2, 8)": "256",
    "what is -2^2": "-4",
    "what is 1/3 * 3 - 1": "0",
    "what is 2 divided by 3": "0.666666666667",
    "what is 1,000 x 3": "3000",
    "what is 80 + 15%": "92",
    "what is 10% + 5%": "0.15",
    "what is 30% off $235": "164.5",
    "what is -17 % 5": "3",
    "what is 5!": "120",
    "what is 3 to the 6th power": "729",
    "what is two thousand five hundred and six divided by seven": "358",
    "subtract 100 from 12": "-88",
    "calculate sum([1, 2, 3]) + max(1,200) + min(4, 5) + abs(-1)": "211",
    "calculate round(2.675, 2)": "2.68",
    "calculate log(e) + log(1000, 10)": "4",
    "calculate sin(pi) + cos(0) + tan(45 degrees)": "2",
    "what is 2pi": "6.28318530718",
}


def test_sums_in_figures_and_words(agent):
    answers = [reply.rpartition(" = ")[2] for reply in replies(agent, *ANSWERS)]
    assert dict(zip(ANSWERS, answers, strict=True)) == ANSWERS


def test_a_sum_without_an_answer_says_why(agent):
    causes = {
        "what is 1/0": "divides by zero",
        "what is sqrt(-1)": "no real answer",
        "what is tan(90 degrees)": "no real answer",
        "calculate 9**9**9": "too large",
        "calculate 99999999!": "too large",
        "calculate (1 + 2": "not closed",
        "calculate sqrt(1, 2)": "count of numbers",
        f"calculate {'(' * 200}1{')' * 200}": "too deeply",
        "calculate __import__('os').mkdir('made')": "does not fit",
    }
    for reply, cause in zip(replies(agent, *causes), causes.values(), strict=True):
        assert reply.startswith("Not done") and cause in reply
    assert not list(agent.folder.iterdir())


def test_the_model_calculates_with_the_tool(agent, groq):
    groq.script(call("calculate", expression="0.15 * 847 + math.sqrt(144)"), "There you go.")
    agent.say("What is 15% of 847 plus the square root of 144?")
    assert tool_result(groq)["result"].endswith("= 139.05")


@pytest.mark.parametrize(
    "text", ["3", "-3", "15%", "a quarter", "the capital of France", "the", ""]
)
def test_a_number_or_a_phrase_is_no_sum(text):
    assert not is_arithmetic(text)


def test_a_sum_is_found_in_a_question_and_a_span_of_years_is_not():
    assert find_sum("what is VAT, and what is 20% of 150?") == "20% of 150"
    assert find_sum("causes of the 1914-1918 war and of 9/11") is None


def random_sum(dice, depth):
    """A sum and its exact value."""
    if not depth:
        text = f"{dice.randint(1, 9999) / 100}"
        return text, Fraction(text)
    (left, a), (right, b) = random_sum(dice, depth - 1), random_sum(dice, dice.randrange(depth))
    choices = [("+", a + b), ("minus", a - b), ("times", a * b), *([("/", a / b)] if b else [])]
    symbol, value = dice.choice(choices)
    return f"({left} {symbol} {right})", value


def test_random_sums_agree_with_exact_fractions():
    dice = random.Random(1)
    for _ in range(300):
        text, value = random_sum(dice, 4)
        assert float(evaluate(text)) == pytest.approx(float(value), rel=1e-10), text


def test_any_jumble_gives_a_number_or_a_plain_error():
    pieces = (
        "0 1 2.5 9 99999 1e300 1e-300 . + - * / // ^ ** % ! ( ) ( ) [ ] , of off and the pi e sqrt "
        "log sin tan asin exp round pow sum floor factorial degrees twenty million half ٣ ² \x00 '"
    ).split(" ")
    dice, answered = random.Random(2), 0
    for _ in range(5_000):
        text = dice.choice(("", " ")).join(dice.choices(pieces, k=dice.randint(1, 7)))
        is_arithmetic(text)
        try:
            answer = evaluate(text)
        except UserError:
            continue
        assert len(answer) < 80 and Decimal(answer).is_finite(), text
        answered += 1
    assert answered > 100


@pytest.mark.in_process
def test_figures_that_could_be_a_date_are_a_sum_unless_a_word_makes_them_a_day(agent):
    sums = agent.chat("what is 10/4", "please, what's 5-3?", "12 / 8", "what is 1/4 - 2")
    assert [turn["reply"].rpartition(" = ")[2] for turn in sums] == ["2.5", "2", "1.5", "-1.75"]
    assert "4 Oct" in agent.say("what's on 10/4")["reply"]
