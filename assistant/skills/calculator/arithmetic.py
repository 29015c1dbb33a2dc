"""Works a sum out by recursive descent. No part of it is ever run as code.

simpleeval reads Python's grammar, and people's differs: `80 + 15%` is 92 but `17 % 5` is 2, and
`5!`, `2pi`, `30% off 235` and `square root of 144` are syntax errors there. To rewrite those as
Python, one must know where each operand ends, which takes this parser.
"""

import decimal
import math
from decimal import Decimal

from assistant.errors import UserError
from assistant.skills.calculator import operations
from assistant.skills.calculator.operations import CONSTANTS, FUNCTIONS, LIST_FUNCTIONS, MAX_DIGITS
from assistant.skills.calculator.tokens import NotArithmetic, Token, looks_like_a_label, tokenize

MAX_DEPTH = 40
MAX_WORDS = 25  # of a sum inside a sentence
SHOWN_DIGITS = 12  # of a fraction that does not end
FULL_DIGITS = 60  # a number that ends within these is shown whole

_SIGNS: dict[Token, int] = {"+": 1, "-": -1}
_OPERAND_STARTS = frozenset(("(", *FUNCTIONS, *CONSTANTS))


def evaluate(text: str) -> str:
    """The answer, written out."""
    try:
        with decimal.localcontext(operations.CONTEXT):
            return _written(_Parser(tokenize(text)).whole())
    except ZeroDivisionError:
        raise UserError("That divides by zero, which has no answer.") from None
    except (OverflowError, decimal.Overflow, decimal.Underflow):
        raise UserError(
            f"That is too large or too small. Keep numbers within {MAX_DIGITS} digits."
        ) from None
    except (ValueError, decimal.InvalidOperation):
        raise UserError("That has no real answer. Check what each function is given.") from None


def is_arithmetic(text: str) -> bool:
    """Whether the text is a sum, with an answer or not. A number alone is none."""
    try:
        evaluate(text)
    except UserError as error:
        return not isinstance(error, NotArithmetic)
    with decimal.localcontext(operations.CONTEXT):
        tokens = [token for token in tokenize(text) if token not in ("(", ")", "%", "degrees")]
    if tokens[0] in ("+", "-"):
        del tokens[0]
    return len(tokens) > 1 or tokens == ["pi"]


def find_sum(text: str) -> str | None:
    """The longest run of words in a sentence that is a sum."""
    words = text.split()
    sizes = range(MAX_WORDS, 0, -1)
    runs = (" ".join(words[at : at + n]) for n in sizes for at in range(len(words) - n + 1))
    sums = (run.rstrip("?.,") for run in runs if any(map(str.isdigit, run)) and is_arithmetic(run))
    return next((run for run in sums if not looks_like_a_label(run)), None)


class _Parser:
    """Each method reads one level of precedence, the loosest first."""

    def __init__(self, tokens: list[Token]) -> None:
        self.ahead = tokens[::-1]  # the next token is the last
        self.depth = 0

    def whole(self) -> Decimal:
        value = self.sum()
        if self.ahead:
            raise NotArithmetic(f'"{self.ahead[-1]}" does not fit')
        return value

    def take(self, *symbols: str) -> Token | None:
        if self.ahead and self.ahead[-1] in symbols:
            return self.ahead.pop()
        return None

    def at_operand(self, skip: int = 0) -> bool:
        if len(self.ahead) <= skip:
            return False
        token = self.ahead[-1 - skip]
        return isinstance(token, Decimal) or token in _OPERAND_STARTS

    def sum(self) -> Decimal:
        total, all_percentages = self.term()
        while sign := self.take("+", "-"):
            term, percentage = self.term()
            all_percentages &= percentage
            if percentage and not all_percentages:
                term *= total  # 80 + 15% is 92, as on any calculator
            if sign == "-":
                term = -term
            total = operations.add(total, term)
        return total

    def term(self) -> tuple[Decimal, bool]:
        """A product, and whether it is a percentage of nothing in particular."""
        before = list(self.ahead)
        value = self.product()
        after_its_first_token = before[len(self.ahead) : -1]
        return value, after_its_first_token == ["%"]

    def product(self) -> Decimal:
        value = self.signed()
        while True:
            match self.take("*", "of", "off", "/", "//", "mod", "%"):
                case "*" | "of":
                    value *= self.signed()
                case "off":
                    self.take("of")
                    value = (1 - value) * self.signed()
                case "/":
                    value = operations.divide(value, self.signed())
                case "//":
                    value = Decimal(math.floor(operations.divide(value, self.signed())))
                case "mod" | "%":
                    value = operations.modulo(value, self.signed())
                case _ if self.ahead and self.ahead[-1] in _OPERAND_STARTS:  # 2pi, 3(4 + 5)
                    value *= self.signed()
                case _:
                    return value

    def signed(self) -> Decimal:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise NotArithmetic("it is nested too deeply")
        if sign := self.take("+", "-"):
            value = self.signed() * _SIGNS[sign]
        else:
            value = self.suffixed()
            if self.take("^"):
                value = operations.power(value, self.signed())
        self.depth -= 1
        return value

    def suffixed(self) -> Decimal:
        value = self.operand()
        while True:
            if self.take("!", "factorial"):
                value = operations.factorial(value)
            elif not self.at_operand(1) and self.take("%"):  # 17 % 5 is a remainder
                value /= 100
            elif self.take("degrees"):
                value = operations.radians(value)
            else:
                return value

    def operand(self) -> Decimal:
        if not self.ahead:
            raise NotArithmetic("it stops short")
        token = self.ahead.pop()
        if isinstance(token, Decimal):
            return +token
        if token in CONSTANTS:
            return CONSTANTS[token]
        if token in FUNCTIONS:
            return self.call(token)
        if token == "(":
            return self.closed([self.sum()])[0]
        raise NotArithmetic(f'"{token}" does not fit')

    def call(self, name: str) -> Decimal:
        worded = self.take("of")
        if self.ahead[-2:] == ["(", "("] and self.holds_a_list():  # sum([1, 2])
            del self.ahead[-2:]
            arguments = self.closed(self.closed(self.listed()))
        elif self.take("("):
            arguments = self.closed(self.listed())
        elif worded and name in LIST_FUNCTIONS:  # the average of 1, 2 and 3
            arguments = self.listed()
        else:
            arguments = [self.signed()]
        try:
            return FUNCTIONS[name](*arguments)
        except TypeError:
            raise NotArithmetic(f"{name} takes another count of numbers") from None

    def holds_a_list(self) -> bool:
        """Whether the inner of two opening brackets has a comma of its own."""
        depth = 0
        for token in self.ahead[-2::-1]:
            if token == "(":
                depth += 1
            elif token == ")":
                depth -= 1
            if depth == 0:
                return False
            if depth == 1 and token == ",":
                return True
        return depth == 1

    def listed(self) -> list[Decimal]:
        values = [self.sum()]
        while self.take(",", "and"):
            self.take("and")
            values.append(self.sum())
        return values

    def closed(self, values: list[Decimal]) -> list[Decimal]:
        if not self.take(")"):
            raise NotArithmetic("a bracket is not closed")
        return values


def _written(value: Decimal) -> str:
    if not value.is_finite():
        raise ValueError
    value = value.normalize()
    digits = len(value.as_tuple().digits)
    whole = value == value.to_integral_value()
    if whole and value.adjusted() < FULL_DIGITS:
        return f"{value + 0:f}"
    if whole or digits > SHOWN_DIGITS + 2:
        wanted = SHOWN_DIGITS
        if value.adjusted() < 30:  # it is written out, so it keeps four decimals
            wanted = max(SHOWN_DIGITS, value.adjusted() + 5)
        value = value.normalize(decimal.Context(prec=wanted))
    if -10 < value.adjusted() < 30:
        return f"{value:f}"
    return f"{value:e}"
