"""Help by example. Each example comes from its tool, and the tests check that it works."""

from assistant import skills
from assistant.toolkit import TOOLS, Options, Report, Tool, load, tool
from assistant.toolkit.layout import Line, Section

# Each heading, the modules whose tools belong under it, and the tools that a newcomer needs first.
_GROUPS = (
    ("Add", "adding", "add_task"),
    ("See", "viewing arranging history briefing planning", "list_tasks prioritize_tasks"),
    ("Plan", "scheduling", "plan_time check_fit adjust_plan"),
    ("Change", "closing editing copying undoing trash", "complete_task edit_task undo"),
    ("Lists and projects", "labels projects", "start_project list_labels"),
    ("Reminders", "reminding habits preferences", "daily_briefing set_quiet_hours"),
)
_EXAMPLES = 3  # under a heading
_SKILLS = "sums, time, words, research, weather, calendar"
_AT_THE_COMPUTER = "files, desktop, Instagram"


@tool(
    "(help|/help|/start|?)",
    "(more help|help (more|all|skills|repeats|dates|reminders|lists|projects)) -> everything=true",
)
def show_help(options: Options, everything: bool = False) -> Report:
    is_phone = options.channel == "telegram"
    notes = []
    if everything:
        load(skills)
        sections = _in_full([tool for tool in TOOLS.values() if tool.works_on(options.channel)])
    else:
        sections = [Section(heading, _first(names.split())) for heading, _, names in _GROUPS]
        others = _SKILLS
        if not is_phone:
            others += f", {_AT_THE_COMPUTER}"
        notes += [f"Also: {others}.", '"help more" has every example.']
    if not is_phone:
        notes.append('"reset" forgets the conversation, and "quit" leaves.')
    return Report("Say things like:", "Help was shown.", sections=sections, notes=notes)


def _first(names: list[str]) -> list[Line]:
    """One example of each tool, and as many more of the first as there is room for."""
    first, *others = (TOOLS[name].examples for name in names)
    examples = [*first[: _EXAMPLES - len(others)], *(each[0] for each in others)]
    return [Line(example) for example in examples]


def _in_full(tools: list[Tool]) -> list[Section]:
    headings = {module: heading for heading, modules, _ in _GROUPS for module in modules.split()}
    examples: dict[str, list[Line]] = {heading: [] for heading in headings.values()}
    for each in tools:
        package, _, module = each.function.__module__.partition(".")
        other = "Other skills"
        if package == "task_tools":
            other = "More"
        heading = headings.get(module.partition(".")[0], other)
        examples.setdefault(heading, []).extend(map(Line, each.examples))
    return [Section(heading, lines) for heading, lines in examples.items() if lines]
