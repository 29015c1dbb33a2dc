"""Findings as text: with bars for people, and without for the model."""

from collections.abc import Iterator, Sequence

from assistant.skills.instagram.analyses import ANALYSES, Finding
from assistant.skills.instagram.posts import Account
from assistant.text import plural
from assistant.toolkit import Exposure, Text

BAR_WIDTH = 16


def report(account: Account, about: str) -> Text:
    chosen = [analyses for name, analyses in ANALYSES.items() if about in (name, "all")]
    findings = [found for analyses in chosen for run in analyses if (found := run(account))]
    return Text(
        "\n".join(_lines(account, findings, drawn=True)),
        digest="\n".join(filter(None, _lines(account, findings, drawn=False))),
        exposure=Exposure.FETCHED,  # hashtags and topics are words from captions
        gist="Showed the Instagram figures.",
    )


def _lines(account: Account, findings: Sequence[Finding], *, drawn: bool) -> Iterator[str]:
    yield " ".join([f"{account.source}: {plural(len(account.posts), 'post')}.", *account.notes])
    if account.measure != "reach":
        yield f"The data gives {account.measure}, which stand in for reach."
    for finding in findings:
        yield from ("", finding.heading)
        width = max((len(label) for label, _, _ in finding.bars), default=0)
        longest = max((size for _, size, _ in finding.bars), default=0) or 1
        for label, size, words in finding.bars:
            if drawn:
                yield f"  {label:{width}} {_bar(size, longest):{BAR_WIDTH}} {words}"
            else:
                yield f"{label}: {words}"
        yield from finding.notes
    if advice := [finding.advice for finding in findings if finding.advice]:
        yield from ("", "Recommendations")
        yield from (f"{number}. {line}" for number, line in enumerate(advice, 1))


def _bar(size: float, longest: float) -> str:
    length = round(BAR_WIDTH * size / longest)
    if size and not length:
        return "▏"
    return "█" * length
