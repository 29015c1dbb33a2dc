"""The look of the printed figures."""


def section(title: str) -> None:
    print(f"\n## {title}", flush=True)


def row(name: str, figures: str) -> None:
    print(f"{name:<52}{figures}", flush=True)
