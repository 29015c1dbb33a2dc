"""The objects of a JSON list, one at a time and each with its line."""

import json
import re
from collections.abc import Iterator

from assistant.errors import UserError
from assistant.formats.task_file import TaskFile

_NEXT = re.compile(r"[^\s,]")
_HALF_A_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


def records(text: str, file: TaskFile) -> Iterator[dict[str, object]]:
    """Older Taskwarriors leave out the brackets, and exports that were joined have several."""
    decode = json.JSONDecoder().raw_decode
    may_be_halved = bool(_HALF_A_CHARACTER.search(text))
    start, end, line, in_list = 0, 0, 1, False
    while found := _NEXT.search(text, end):
        line += text.count("\n", start, found.start())
        file.line, start = line, found.start()
        opens, closes = found[0] == "[" and not in_list, found[0] == "]" and in_list
        if opens or closes:
            end, in_list = start + 1, not in_list
            continue
        try:
            record, end = decode(text, start)
            if may_be_halved and _HALF_A_CHARACTER.search(text, start, end):
                json.dumps(record, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            file.line = error.lineno
            raise UserError(f"the JSON is broken or cut off ({error.msg.lower()}).") from None
        except UnicodeError:
            raise UserError("a \\u escape is only half of a character.") from None
        if not isinstance(record, dict):
            raise UserError("each task must be a JSON object.")
        yield record
    if in_list:
        raise UserError('the list has no closing "]", so the file is cut off.')
