"""An order in which every task comes after those that it waits for."""

from collections import defaultdict
from collections.abc import Callable


def blockers_first(
    waits: dict[int, list[int]], is_firm: Callable[[int, int], bool] = lambda *_: True
) -> list[int]:
    """The keys of `waits`, in such an order.

    A circle is broken by removing a link from `waits`: one that is not firm, if it has one.
    """
    freed_by: defaultdict[int, list[int]] = defaultdict(list)
    for task, blockers in waits.items():
        for blocker in blockers:
            freed_by[blocker].append(task)
    unmet = {task: dict.fromkeys(blockers) for task, blockers in waits.items() if blockers}
    ready = [task for task in reversed(waits) if task not in unmet]
    order = []

    def meet(task: int, blocker: int) -> None:
        del unmet[task][blocker]
        if not unmet[task]:
            del unmet[task]
            ready.append(task)

    while ready or unmet:
        if ready:
            order.append(ready.pop())
            for task in reversed(freed_by.get(order[-1], ())):  # so the first is taken first
                meet(task, order[-1])
        else:
            task, blocker = min(_circle(unmet), key=lambda link: is_firm(*link))
            waits[task].remove(blocker)
            freed_by[blocker].remove(task)
            meet(task, blocker)
    return order


def _circle(unmet: dict[int, dict[int, None]]) -> list[tuple[int, int]]:
    """The links of one circle. Every task here waits for another, so any path runs into one."""
    path: dict[int, int] = {}
    task = next(reversed(unmet))
    while task not in path:
        path[task] = next(iter(unmet[task]))
        task = path[task]
    return list(path.items())[list(path).index(task) :]
