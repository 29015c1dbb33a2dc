"""What the calculator can do, on decimals: 0.1 + 0.2 is 0.3."""

import decimal
import math
from collections.abc import Callable
from decimal import Decimal

MAX_DIGITS = 309
# Every whole number that fits is exact, and one that does not fit fails before it is worked out.
CONTEXT = decimal.Context(
    prec=MAX_DIGITS + 20,
    Emax=MAX_DIGITS - 1,
    Emin=-MAX_DIGITS,
    rounding=decimal.ROUND_HALF_UP,
    traps=[decimal.Overflow, decimal.Underflow, decimal.DivisionByZero, decimal.InvalidOperation],
)
CONSTANTS = {
    "pi": Decimal("3.1415926535897932384626433832795028841971693993751"),
    "e": Decimal("2.7182818284590452353602874713526624977572470937000"),
}
_FLOAT_PLACES = 15


def add(a: Decimal, b: Decimal) -> Decimal:
    total = a + b
    # What is left of 1/3 * 3 - 1 is rounding, not an answer.
    noise = total.adjusted() < max(a.adjusted(), b.adjusted()) - MAX_DIGITS - 10
    if noise:
        return Decimal(0)
    return total


def divide(a: Decimal, b: Decimal) -> Decimal:
    if not b:
        raise ZeroDivisionError
    return a / b


def modulo(a: Decimal, b: Decimal) -> Decimal:
    return a - b * math.floor(divide(a, b))


def power(base: Decimal, exponent: Decimal) -> Decimal:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if base == 0 and exponent == 0:
        return Decimal(1)
    return base**exponent


def factorial(n: Decimal) -> Decimal:
    if n > MAX_DIGITS:
        raise OverflowError
    if n != int(n):
        raise ValueError
    return +Decimal(math.factorial(int(n)))


def radians(degrees: Decimal) -> Decimal:
    return degrees * CONSTANTS["pi"] / 180


def _log(x: Decimal, base: Decimal | None = None) -> Decimal:
    if x <= 0 or (base is not None and base <= 0):
        raise ValueError
    if base is None:
        return x.ln()
    return divide(x.ln(), base.ln())


def _round(x: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return x.quantize(Decimal(1).scaleb(-places))


def _sin(x: Decimal) -> Decimal:
    if abs(x) > 10**30:  # pi has too few digits to tell where in the turn this is
        raise OverflowError
    angle = x.remainder_near(2 * CONSTANTS["pi"])
    if abs(x) < 1e-8:
        return x
    return Decimal(str(round(math.sin(angle), _FLOAT_PLACES)))


def _cos(x: Decimal) -> Decimal:
    return round(_sin(x + CONSTANTS["pi"] / 2), _FLOAT_PLACES)


def _tan(x: Decimal) -> Decimal:
    if _cos(x) == 0:
        raise ValueError
    return _sin(x) / _cos(x)


LIST_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "sum": lambda *numbers: sum(numbers, Decimal(0)),
    "product": lambda *numbers: math.prod(numbers, start=Decimal(1)),
    "average": lambda *numbers: sum(numbers, Decimal(0)) / len(numbers),
    "pow": power,
    "round": _round,
    "log": _log,
}
FUNCTIONS: dict[str, Callable[..., Decimal]] = LIST_FUNCTIONS | {
    "sqrt": lambda x: x.sqrt(),
    "cbrt": lambda x: (abs(x) ** (Decimal(1) / 3)).copy_sign(x),
    "abs": abs,
    "exp": lambda x: x.exp(),
    "ln": lambda x: _log(x),
    "log10": lambda x: _log(x, Decimal(10)),
    "log2": lambda x: _log(x, Decimal(2)),
    "sin": _sin,
    "cos": _cos,
    "tan": _tan,
    "asin": lambda x: Decimal(math.asin(x)),
    "acos": lambda x: Decimal(math.acos(x)),
    "atan": lambda x: Decimal(math.atan(x)),
    "radians": radians,
    "floor": lambda x: Decimal(math.floor(x)),
    "ceil": lambda x: Decimal(math.ceil(x)),
    "factorial": factorial,
}
