"""What works on the user's Instagram account, from a CSV export or a live MCP server."""

from pathlib import Path
from typing import Annotated, Literal

from assistant.errors import UserError
from assistant.language.filenames import text_file
from assistant.skills.files import access
from assistant.skills.mcp_client.servers import config_file
from assistant.storage import state
from assistant.toolkit import Context, Errand, Focus, Listener, Text, tool

USUAL_FILE = "Instagram data.csv"

About = Literal[
    "all", "engagement", "follows", "hashtags", "sources", "topics", "content", "timing"
]

_LIVE = "live"  # in place of a path, as the last source
_IG = "(instagram|insta|ig)"
_DATA = "(data|account|posts|stats|insights|analytics|performance|growth|export)"
_IN = f"[(in|from|on|for|using) ([[the|my] file] <filename:csv>|[my] {_IG} [{_DATA}]|my posts)]"
_SHOW = "[show [me]|give me|tell me|list|analyze|analyse|whats|what (is|are)] [my|the]"
_WIN = (
    "((drive|drives|get|gets|bring|brings|give|gives|have|has) [me] [the] (most|best|highest) "
    "(reach|impressions|views|engagement)|(work|works|perform|performs|do|does|are|is) [the] best)"
)
_STUDY = "(analyze|analyse|review|audit)"


def _csv(text: str, context: Context) -> str | None:
    name = text_file(text, context)
    if name and name.lower().endswith((".csv", ".tsv")):
        return name
    return None


def _reading(focus: Focus, filename: str = "", live: bool = False) -> Errand | None:
    from assistant.skills.instagram import online

    if filename:
        return access.reading(filename, focus.files)
    if _usual_file(live) is None and (server := online.server_name()):
        return online.fetching(server)
    return None


@tool(
    f"{_STUDY} ([my|the] {_IG} [{_DATA}] {_IN}|[[the|my] file] <filename:csv>)",
    f"{_STUDY} my (live {_IG} [{_DATA}]|{_IG} [{_DATA}] live) -> live=true",
    f"{_SHOW} [an] {_IG} (report|stats|insights|analytics|analysis|recommendations) {_IN}",
    f"(hows|how is|how are) my {_IG} [{_DATA}] (doing|performing)",
    "<filename:csv>",  # the answer to "Which file?"
    f"how (can|do) i grow (my|on) {_IG} [account]",
    f"(which|what) [of my] [{_IG}] (hashtags|hashtag) ({_WIN}|should i use) "
    f"{_IN} -> about=hashtags",
    f"{_SHOW} (top|best) [performing] [{_IG}] hashtags {_IN} -> about=hashtags",
    f"(which|what) ((content|post) (type|types)|(type|types|kind|kinds) of (content|post|posts)) "
    f"{_WIN} {_IN} -> about=content",
    f"{_SHOW} [average] ([{_IG}] engagement (rate|rates)|{_IG} engagement) "
    f"{_IN} -> about=engagement",
    f"{_SHOW} (follows per [profile] visit|(follow|follower) conversion [rate]) "
    f"{_IN} -> about=follows",
    f"how many profile visits (become|turn into|lead to) (follows|followers) "
    f"{_IN} -> about=follows",
    f"where (does|do) my (reach|impressions) come from {_IN} -> about=sources",
    f"{_SHOW} (reach|impressions) (by source|sources) {_IN} -> about=sources",
    f"(which|what) [of my] topics ({_WIN}|are trending) {_IN} -> about=topics",
    f"{_SHOW} (trending|top|best) topics {_IN} -> about=topics",
    f"[whens|when is|whats|what is] [the|my] best (time|day|times|days) to post "
    f"{_IN} -> about=timing",
    f"(when|what time|what day|which day) should i post {_IN} -> about=timing",
    examples=("which hashtags drive the most reach?",),
    readers={"csv": _csv},
    cues=r"insta(gram)?\b|hashtag|followers|reels\b|impressions|content type|my posts"
    r"|my (reach|engagement)\b|engagement rate|time to post|trending|profile visit",
    terminal_only=True,
    errand=_reading,
)
def analyze_instagram(
    focus: Focus,
    listener: Listener,
    about: About = "all",
    filename: Annotated[str, "a CSV, only if the user names one"] = "",
    live: bool = False,
) -> Text:
    """Figures and advice on the user's Instagram posts."""
    from assistant.skills.instagram import export, online, report

    path: Path | None
    if filename:
        path = access.permitted(filename)
    else:
        path = _usual_file(live)
    if path:
        account = export.read_export(path.name, access.read(path))
        focus.files.add(str(path))
    elif server := online.server_name():
        account = online.fetch(server, listener)
    elif live:
        raise UserError(f'Live data needs an MCP server named "instagram" in {config_file()}.')
    else:
        return Text('Which file has your Instagram posts? Name it, as in "analyze posts.csv".')
    state.jot("instagram:source", str(path or _LIVE))
    return report.report(account, about)


def _usual_file(live: bool) -> Path | None:
    """The file that was analysed last, or the usual one here. The model chose neither."""
    from assistant.skills.instagram import online

    last = state.get("instagram:source", str)
    if live or (last == _LIVE and online.server_name()):
        return None
    names = (name for name in (last, USUAL_FILE) if name and Path(name).is_file())
    return next(map(access.permitted, names), None)
