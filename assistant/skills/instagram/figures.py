"""The arithmetic: rates from totals, and groups of posts ranked by their median."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import median

from msgspec import Struct

from assistant.skills.instagram.posts import Account, Post

FEWEST = 3  # with fewer posts, one viral post would decide the median


class Group(Struct, frozen=True):
    labels: list[str]  # several when they are on exactly the same posts
    posts: list[Post]
    median: float


def totals(posts: Iterable[Post], parts: Sequence[str], whole: str) -> tuple[int, int, int]:
    """The sums of the parts and of the whole, and the number of posts that have both."""
    known = [p.counts for p in posts if whole in p.counts and not p.counts.keys().isdisjoint(parts)]
    top = sum(counts.get(part, 0) for counts in known for part in parts)
    return top, sum(counts[whole] for counts in known), len(known)


def typical(posts: Iterable[Post], measure: str) -> float:
    return median(post.counts[measure] for post in posts)


def ranked(
    account: Account, labels_of: Callable[[Post], Iterable[str]], fewest: int = FEWEST
) -> list[Group]:
    """The posts under each label, with the highest median first."""
    places = defaultdict(list)
    for place, post in enumerate(account.posts):
        for label in labels_of(post):
            places[label].append(place)
    # Labels that always come together can't be told apart, so they share a row.
    together = defaultdict(list)
    for label, where in places.items():
        if len(where) >= fewest:
            together[tuple(where)].append(label)
    groups = []
    for shared, labels in together.items():
        posts = [account.posts[place] for place in shared]
        groups.append(Group(sorted(labels), posts, typical(posts, account.measure)))
    return sorted(groups, key=lambda group: (-group.median, -len(group.posts), group.labels))
