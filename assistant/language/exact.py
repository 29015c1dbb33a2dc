"""Reading one request by the tools' own sentence forms, which account for every word."""

from itertools import groupby

from assistant.calls import Arguments, Call
from assistant.language import slots
from assistant.language.candidates import Candidate, Doubt, Filling, Unsure
from assistant.language.context import Context
from assistant.language.courtesy import Mood, core_of
from assistant.language.sentences import Phrasebook, Sentence, Span, fixed_arguments, plain

Fit = tuple[Sentence, tuple[Span, ...]]


def read(text: str, forms: Phrasebook, context: Context) -> Candidate | None:
    """The form with the most literal words decides; a guess from it outranks a looser form."""
    core = core_of(text)
    fits = sorted(forms.fits([plain(word) for word in core.words]), key=_words_in_slots)
    for _, equals in groupby(fits, key=_words_in_slots):
        guesses = []
        for fit in equals:
            candidate = _filled(fit, core.words, context)
            if candidate is None or not _is_meant(candidate, core.moods):
                continue
            if candidate.sure:
                return candidate
            guesses.append(candidate)
        if guesses:
            return guesses[0]
    return None


def _words_in_slots(fit: Fit) -> int:
    return sum(end - start for _, start, end in fit[1])


def _is_meant(candidate: Candidate, moods: set[Mood]) -> bool:
    """ "Can I delete 3?" only asks, and "I want to complete the form" is not done yet."""
    tool = candidate.calls[0].tool
    if not candidate.changes or tool == "add_task":
        return True
    if Mood.WISHING in moods and tool == "complete_task":
        return False
    return Mood.WONDERING not in moods


def _filled(fit: Fit, typed: list[str], context: Context) -> Candidate | None:
    sentence, spans = fit
    values: dict[int, Filling] = {}
    # Cheap checks first: most fits fail, and a name costs a query.
    for slot, start, end in sorted(spans, key=lambda span: slots.COSTS.get(span[0].reader, 1)):
        value = sentence.readers[slot.reader](" ".join(typed[start:end]), context)
        if value is None:
            return None
        values[start] = value
    arguments: Arguments = {}
    doubt = Doubt.NONE
    for slot, start, _ in spans:
        value = values[start]
        if isinstance(value, Unsure):
            doubt = max(doubt, value.doubt)
            value = value.value
        if isinstance(value, dict):
            arguments = _merged(arguments, value)
        elif slot.argument:
            arguments = _merged(arguments, {slot.argument: value})
    call = Call(sentence.tool, fixed_arguments(sentence.form) | arguments)
    return Candidate([call], sentence.changes, doubt)


def _merged(first: Arguments, second: Arguments) -> Arguments:
    if "due_date" in first and "due_date" in second:  # "tomorrow, remind me at 5 to ..."
        return first | second | {"due_date": f"{first['due_date']} {second['due_date']}"}
    return first | second
