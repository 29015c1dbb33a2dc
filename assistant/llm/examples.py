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


def with_notes(notes: str) -> History:
    """For a first turn: the notes and then the examples, which the user's message follows."""
    return _examples(f"{notes}\nFive examples follow, and then my message.")


def before(notes: str, last_words: str) -> History:
    """For a later turn: the examples, and then the notes and the model's real last words."""
    return [
        *_examples("Five examples follow."),
        {"role": "user", "content": f"Those were examples. {notes}"},
        {"role": "assistant", "content": last_words},
    ]


def _examples(opening: str) -> History:
    messages: History = []
    for said, answered in _EXAMPLES.items():
        messages += [{"role": "user", "content": said}, {"role": "assistant", "content": answered}]
    messages[0]["content"] = f"{opening}\n\n{messages[0]['content']}"
    return messages
