"""python -m training: fits the model to the sentences, and writes its weights."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache

from msgspec import Struct
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from assistant.language.context import Context
from assistant.language.learned import model
from assistant.language.learned.hearing import take_apart
from assistant.language.learned.mentions import Way
from assistant.language.learned.pieces import UNKNOWN, Kind
from assistant.language.learned.words import split
from assistant.tasks import names
from assistant.tasks.task import Task
from training.lessons import Example, Lessons, literal_words

DRAWS, DRAWS_PER_CHOICE = 70, 8  # examples for each pattern
INVERSE_PENALTY = 30
LEAST_WEIGHT = 0.3  # smaller ones are left out, which shrinks the file severalfold

# The list that the samples speak of. Its words are made up, so that no other sample names it.
NOW = datetime(2027, 1, 4, 8, tzinfo=UTC)
TASKS = [Task(title=title, created_at=NOW) for title in ("zorble", "prune the wug", "blick")]
PROJECTS = ("fepland",)


class Row(Struct, frozen=True):
    intent: str
    pattern: str
    shape: tuple[str, ...]
    weight: float


def main() -> None:
    lessons = Lessons()
    taught = {
        intent: {word.plain for word in split(lessons.words(intent))} for intent in lessons.patterns
    }
    known = frozenset().union(*taught.values())
    rows: list[Row] = []
    entries = {
        model.INTENTS: ",".join(lessons.patterns),
        model.KNOWN: ",".join(sorted(known)),
        model.SOURCE: lessons.digest(),
    }
    for intent, patterns in lessons.patterns.items():
        explained = taught[intent] - model.HEDGES
        for pattern in patterns:
            chance = random.Random(pattern)  # so that a new line changes no other's examples
            draws = DRAWS + DRAWS_PER_CHOICE * pattern.count("|")
            examples = Counter(lessons.draw(pattern, chance) for _ in range(draws))
            shapes = Counter[tuple[str, ...]]()
            for example, times in examples.items():
                for shape in _shapes(example, known):
                    shapes[shape] += times
                    explained |= _evidence(shape, example)
            rows += [Row(intent, pattern, shape, _weight(shape, n)) for shape, n in shapes.items()]
        entries[f"= {intent}"] = ",".join(sorted(explained))
    entries |= _cues(rows) | _fit(rows)
    weights = b"".join(sorted(f"{key}\t{value}\n".encode() for key, value in entries.items()))
    model.WEIGHTS.write_bytes(weights)
    _report(rows, model.Model(weights))


def _weight(shape: tuple[str, ...], times_drawn: int) -> float:
    """A short shape has few features to be known by, so it counts for more."""
    return math.sqrt(times_drawn) * max(1, 6 / len(shape))


def _shapes(example: Example, known: frozenset[str]) -> Iterator[tuple[str, ...]]:
    """The shape that names the example's task or, if it has none, every shape that it can have."""
    context = Context(NOW, has_project=PROJECTS.__contains__, named=_search)
    for said in take_apart(example.text, context, known):
        if not example.mention:
            yield tuple(said.shape)
        elif said.mention and said.words[said.mention.end - 1].plain in example.mention.split():
            yield tuple(said.shape)
            return


def _search(words: str) -> list[Task]:
    return [task for task in TASKS if names.key_words(words) and names.fits(words, task.title)]


def _evidence(shape: tuple[str, ...], example: Example) -> set[str]:
    """Placeholders, and hedges with their neighbours. What a sample brought in is no evidence."""
    taught = {word.plain for word in split(example.taught)} | {"?"}
    return {
        proof
        for at, token in enumerate(shape)
        if token in taught or (token.startswith("<") and token not in UNKNOWN)
        for proof in model.proofs(list(shape), at)
    }


def _cues(rows: list[Row]) -> dict[str, str]:
    """For each intent, a few marks of which every one of its sentences has at least one."""
    intents_with: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for mark in model.marks(row.shape):
            intents_with[mark] |= {row.intent} - set(model.ASIDE)
    cues: dict[str, set[str]] = defaultdict(set)
    for row in sorted(rows, key=lambda row: len(row.shape)):
        own = _own_words(row.pattern)
        marks = model.marks(row.shape)
        telling = [mark for mark in marks if own.issuperset(mark.split())] or marks
        if telling and cues[row.intent].isdisjoint(marks) and row.intent not in model.ASIDE:
            rarest = min(telling, key=lambda mark: (len(intents_with[mark]), " " in mark, mark))
            cues[row.intent].add(rarest)
    return {f"! {intent}": ",".join(sorted(marks)) for intent, marks in cues.items()}


@cache
def _own_words(pattern: str) -> set[str]:
    """Those of a pattern itself, and not of the phrases that it shares with others."""
    return {Way.DONE, Kind.PAST, *(word.plain for word in split(literal_words(pattern)))}


def _fit(rows: list[Row]) -> dict[str, str]:
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(dict.fromkeys(model.features(row.shape), 1) for row in rows)
    fitted = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
    fitted.fit(table, [row.intent for row in rows], [row.weight for row in rows])
    weights = defaultdict(list)
    features = vectorizer.get_feature_names_out()
    for intent, coefficients in zip(fitted.classes_, fitted.coef_, strict=True):
        for feature, weight in zip(features, coefficients, strict=True):
            if abs(weight) >= LEAST_WEIGHT:
                weights[feature].append(f"{intent}:{round(weight * 10)}")
    return {feature: " ".join(each) for feature, each in weights.items()}


def _report(rows: list[Row], trained: model.Model) -> None:
    """Name the patterns that were not learned, which usually means that two intents share one."""
    missed = defaultdict(list)
    for row in rows:
        intent, _ = trained.classify(row.shape)
        missed[row.intent, row.pattern].append(intent != row.intent)
    for (intent, pattern), misses in missed.items():
        if sum(misses) > len(misses) / 4:
            print(f"{sum(misses)} of {len(misses)} not learned as {intent}: {pattern}")
    size = model.WEIGHTS.stat().st_size // 1000
    print(f"{len(missed):,} patterns, {len(rows):,} shapes, {size} kB of weights")


main()
