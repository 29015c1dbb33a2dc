"""The look of the printed figures."""


def section(title: str) -> None:
    print(f"\n## {title}", flush=True)


def row(name: str, figures: str) -> None:
    print(f"{name:<52}{figures}", flush=True)


def table(*headings: str) -> None:
    """Begin a table in Markdown, as docs/benchmarks.md has it."""
    print()
    cells(*headings)
    print("|" + "---|" * len(headings))


def cells(*texts: str) -> None:
    print(f"| {' | '.join(texts)} |", flush=True)


def skip(what: str, missing: str) -> None:
    print(f"Skipped {what}, for want of {missing}.", flush=True)


def duration(seconds: float) -> str:
    if seconds < 0.01:
        return f"{seconds * 1e3:.1f} ms"
    if seconds < 1:
        return f"{seconds * 1e3:.0f} ms"
    return f"{seconds:.1f} s"
