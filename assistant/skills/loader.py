"""The model's way to ask for a tool that its request did not carry."""

from assistant.errors import UserError
from assistant.toolkit import TOOLS, Focus, Text, tool


@tool(core=True, consulted=True)
def load_tools(names: list[str], focus: Focus) -> Text:
    """Get more tools:"""
    known = [name for name in names if name in TOOLS and TOOLS[name].description]
    if not known:
        raise UserError("There are no tools by those names.")
    focus.loaded.update(known)
    return Text("", digest=f"Now available: {', '.join(known)}.")
