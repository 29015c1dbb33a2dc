"""Each question about an account, answered with figures and the advice that follows from them."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from assistant import clock
from assistant.skills.instagram import captions
from assistant.skills.instagram.figures import FEWEST, Group, ranked, totals, typical
from assistant.skills.instagram.posts import INTERACTIONS, SOURCES, Account, Post
from assistant.text import clip, one_line, plural

TOP = 8
SOLID = 10  # posts; advice from fewer is called a hint

_DAY_PARTS = ("night, 0-6", "morning, 6-12", "afternoon, 12-18", "evening, 18-24")
_SOURCE_ADVICE = {
    "home": "mostly followers see you, so post what they will share",
    "hashtags": "keep choosing them with care",
    "explore": "strangers see you, so give them a reason to follow",
    "other": "find out which shares or links bring it",
}

Bar = tuple[str, float, str]  # a label, a size and the figures in words


class Finding(Struct, frozen=True):
    heading: str
    bars: Sequence[Bar] = ()
    notes: Sequence[str] = ()
    advice: str = ""


def engagement(account: Account) -> Finding:
    posts, measure = account.posts, account.measure
    acted, seen, count = totals(posts, INTERACTIONS, measure)
    if not seen:
        return _cannot("Engagement", "likes, comments, shares or saves")
    sums = {name: totals(posts, [name], measure) for name in INTERACTIONS}
    rates = {name: top / whole for name, (top, whole, _) in sums.items() if whole}
    bars = [(name, rate, f"{rate:.2%} ({sums[name][0]:,})") for name, rate in rates.items()]
    heading = f"Engagement: {acted / seen:.2%} of {seen:,} {measure}, in {plural(count, 'post')}"
    if len(rates) < 2:
        return Finding(heading, bars)
    weakest = min(rates, key=rates.__getitem__)
    advice = f"Ask for {weakest} in your captions: at {rates[weakest]:.2%} they are your rarest."
    return Finding(heading, bars, advice=advice)


def follows(account: Account) -> Finding:
    gained, visits, count = totals(account.posts, ["follows"], "profile visits")
    if visits:
        rate = f"{gained / visits:.2%}"
        advice = f"Point readers to your profile: {rate} of visits end in a follow."
        if not gained:
            advice = f"Rework your bio: none of {visits:,} visits ended in a follow."
        notes = [f"{gained:,} follows from {visits:,} visits, in {plural(count, 'post')}."]
        return Finding(f"Follows per profile visit: {rate}", notes=notes, advice=advice)
    gained, seen, count = totals(account.posts, ["follows"], account.measure)
    notes = []
    if seen:
        instead = f"Follows per 1,000 {account.measure}: {1000 * gained / seen:.2f}"
        notes.append(f"{instead}, in {plural(count, 'post')}.")
    return _cannot("Follows per profile visit", "profile visits with follows", notes)


def hashtags(account: Account) -> Finding:
    groups = ranked(account, lambda post: post.hashtags)
    if not groups:
        return _cannot("Top hashtags", f"hashtag that is on {FEWEST} or more posts")
    notes = [f"Only tags on {FEWEST} or more posts count, so one viral post can't crown a tag."]
    notes += [f"Always together: {_in_full(group)}" for group in groups[:TOP] if group.labels[1:]]
    return _ranking(f"Top hashtags by median {account.measure}", account, groups, "Use", notes)


def sources(account: Account) -> Finding:
    sums = {s: totals(account.posts, [f"from {s}"], account.measure) for s in SOURCES}
    counts = Counter({source: top for source, (top, _, posts) in sums.items() if posts})
    if not (total := counts.total()):
        return _cannot("Reach by source", "figures from home, hashtags or explore")
    bars = [(source, n, f"{n / total:.1%} ({n:,})") for source, n in counts.most_common()]
    best, most, _ = bars[0]
    posts = plural(max(posts for _, _, posts in sums.values()), "post")
    heading = f"Reach by source: shares of the {total:,} with a known source, in {posts}"
    return Finding(
        heading, bars, advice=f"{most / total:.1%} is from {best}: {_SOURCE_ADVICE[best]}."
    )


def topics(account: Account) -> Finding:
    found = ranked(account, lambda post: captions.topics(post.caption))
    groups = [Group([max(g.labels, key=_telling)], g.posts, g.median) for g in found]
    # "time series" is a topic and "series" is not, so lone words serve only where pairs are few.
    pairs = [group for group in groups if " " in group.labels[0]]
    if len(pairs) >= TOP:
        groups = pairs
    if not groups:
        return _cannot("Topics", f"caption word that is on {FEWEST} or more posts")
    heading = f"Topics in captions by median {account.measure}"
    return _ranking(heading, account, groups, "Post more about", [_trend(account, groups)])


def content_type(account: Account) -> Finding:
    heading = f"Content type by median {account.measure}"
    if any(post.kind for post in account.posts):
        groups, notes = ranked(account, _kind, fewest=1), []
    elif any(post.caption for post in account.posts):
        groups = ranked(account, _theme, fewest=1)
        heading += ", inferred from caption themes"
        notes = ["The data has no post type, so it can't compare reels, carousels and photos."]
    else:
        return _cannot("Content type", "post types or captions")
    return _ranking(heading, account, groups, "Post more of this type:", notes)


def weekdays(account: Account) -> Finding:
    groups = ranked(account, _weekday, fewest=1)
    if not groups:
        return _cannot("Posting time", "dates")
    return _ranking(f"Posting day by median {account.measure}", account, groups, "Post on")


def hours(account: Account) -> Finding | None:
    groups = ranked(account, _part_of_day, fewest=1)
    if not groups:
        dated = any(post.posted for post in account.posts)
        if dated:
            return _cannot("Posting hour", "times of day")
        return None
    note = "A time that names no zone is taken as it stands; an export may not use your zone."
    heading = f"Posting hour by median {account.measure}"
    return _ranking(heading, account, groups, "Post in the", [note])


ANALYSES: dict[str, Sequence[Callable[[Account], Finding | None]]] = {
    "engagement": [engagement],
    "follows": [follows],
    "hashtags": [hashtags],
    "sources": [sources],
    "topics": [topics],
    "content": [content_type],
    "timing": [weekdays, hours],
}


def _ranking(
    heading: str, account: Account, groups: list[Group], verb: str, notes: Sequence[str] = ()
) -> Finding:
    """Bars for the best groups, and advice from the first that has enough posts to go by."""
    shown = sorted(groups, key=lambda group: len(group.posts) < FEWEST)[:TOP]
    bars = [(_name(g), g.median, f"{g.median:,.0f} ({_sample(g, account)})") for g in shown]
    best = next((group for group in shown if group.labels != ["other"]), shown[0])
    usual, count = typical(account.posts, account.measure), len(best.posts)
    if count < FEWEST or best.median <= usual:
        return Finding(heading, bars, [*notes, "Nothing stands out on enough posts to go by."])
    advice = (
        f"{verb} {_in_full(best)} (median {account.measure} {best.median:,.0f} in {count:,} posts, "
        f"against {usual:,.0f} for all)."
    )
    if count < SOLID:
        advice += " A small sample: test it."
    return Finding(heading, bars, notes, advice)


def _name(group: Group) -> str:
    first, *others = group.labels
    name = clip(one_line(first), 32)
    if others:
        name += f" +{len(others)}"
    return name


def _in_full(group: Group) -> str:
    return clip(one_line(" ".join(group.labels)), 120)


def _sample(group: Group, account: Account) -> str:
    acted, seen, _ = totals(group.posts, INTERACTIONS, account.measure)
    words = plural(len(group.posts), "post")
    if seen:
        words += f", {acted / seen:.1%} engaged"
    return words


def _trend(account: Account, groups: list[Group]) -> str:
    """The topics that do better in the later half of the posts than in the earlier."""
    moments = sorted(_local(post.posted) for post in account.posts if post.posted)
    if not moments:
        return "The data has no dates, so these are the strongest topics, not the rising ones."
    middle, rising = moments[len(moments) // 2], []
    for group in groups:
        early = [p for p in group.posts if p.posted and _local(p.posted) < middle]
        late = [p for p in group.posts if p.posted and _local(p.posted) >= middle]
        if min(len(early), len(late)) >= FEWEST:
            before, after = typical(early, account.measure), typical(late, account.measure)
            sizes = f"{len(early)} and {len(late)} posts"
            if after > before:
                words = f"{_name(group)} ({before:,.0f} to {after:,.0f}; {sizes})"
                rising.append((after - before, words))
    names = ", ".join(words for _, words in sorted(rising, reverse=True)[:3])
    return f"Rising since {middle:%Y-%m-%d}: {names or 'none with enough posts before and after'}."


def _telling(topic: str) -> tuple[bool, int]:
    return " " in topic, len(topic)


def _kind(post: Post) -> list[str]:
    if post.kind:
        return [post.kind.lower().removeprefix("ig ").replace("_", " ")]
    return []


def _theme(post: Post) -> list[str]:
    if post.caption:
        return [captions.theme(post.caption)]
    return []


def _weekday(post: Post) -> list[str]:
    if post.posted:
        return [f"{_local(post.posted):%A}"]
    return []


def _part_of_day(post: Post) -> list[str]:
    if post.posted and post.timed:
        return [_DAY_PARTS[_local(post.posted).hour // 6]]
    return []


def _local(moment: datetime) -> datetime:
    if moment.tzinfo:
        return moment.astimezone(clock.zone()).replace(tzinfo=None)
    return moment


def _cannot(subject: str, missing: str, notes: Sequence[str] = ()) -> Finding:
    return Finding(f"{subject}: the data can't answer this; it has no {missing}.", notes=notes)
