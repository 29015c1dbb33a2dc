"""Finding the links that close a loop."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

Name = TypeVar("Name", int, str)


def closing_links(links: Mapping[Name, Sequence[Name]]) -> list[tuple[Name, Name]]:
    """Links, as (from, to), without which nothing leads back to itself."""
    closing = []
    finished: set[Name] = set()
    for start in links:
        if start in finished:
            continue
        path = {start: iter(links[start])}  # with the links that each has left to try
        stack = [start]
        while stack:
            here = stack[-1]
            there = next(path[here], None)
            if there is None:
                finished.add(stack.pop())
                del path[here]
            elif there in path:
                closing.append((here, there))
            elif there in links and there not in finished:
                stack.append(there)
                path[there] = iter(links[there])
    return closing
