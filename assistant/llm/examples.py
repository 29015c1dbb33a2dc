"""Example turns for a model that runs at home, and may be a small one.

Such a model does as the last turns did. Without these it fills every argument with an invention.
They are text, in a form that `calls_in` reads, since some servers refuse a call of our making.
"""

import json

from assistant.llm.history import History


def _calling(name: str, **arguments: object) -> str:
    return f"<tool_call>{json.dumps([{'name': name, 'arguments': arguments}])}</tool_call>"


_EXAMPLES = {
    "I must buy soap on Friday": _calling("add_task", title="Buy soap", due_date="Friday"),
    "why is the sky blue?": "Air scatters blue light most.",
    "what is left?": _calling("list_tasks"),
    "I did the taxes": _calling("complete_task", task_id=["taxes"]),
    "remind me to oil the gate": _calling("add_task", title="Oil the gate"),
}


def around(notes: str, last_words: str | None) -> History:
    """The examples with the background: before a real last turn, and otherwise last of all."""
    messages: History = []
    for said, answered in _EXAMPLES.items():
        messages += [{"role": "user", "content": said}, {"role": "assistant", "content": answered}]
    first = messages[0]
    if last_words is None:
        first["content"] = (
            f"{notes}\nFive examples follow, and then my message.\n\n{first['content']}"
        )
        return messages
    first["content"] = f"Five examples follow.\n\n{first['content']}"
    return [
        *messages,
        {"role": "user", "content": f"Those were examples. {notes}"},
        {"role": "assistant", "content": last_words},
    ]
