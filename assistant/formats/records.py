"""The objects of a JSON list, one at a time and each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from assistant.errors import UserError
from assistant.formats.reading import Reading

_GAP = re.compile(r"[\s,]*")
_HALF_A_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


def records(text: str, file: Reading) -> Iterator[dict[str, Any]]:
    """Older Taskwarriors leave out the brackets, and exports that were joined have several."""
    decode = json.JSONDecoder().raw_decode
    at, counted, line, inside = 0, 0, 1, False
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        file.line = line = line + text.count("\n", counted, at)
        counted = at
        if text[at] == ("]" if inside else "["):
            at, inside = at + 1, not inside
            continue
        try:
            record, at = decode(text, at)
            if _HALF_A_CHARACTER.search(text, counted, at):
                json.dumps(record, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            file.line = error.lineno
            raise UserError(f"the JSON is broken or cut off ({error.msg.lower()}).") from None
        except UnicodeError:
            raise UserError("a \\u escape is only half of a character.") from None
        except RecursionError:
            raise UserError("the JSON is nested too deeply.") from None
        if not isinstance(record, dict):
            raise UserError("each task must be a JSON object.")
        yield record
    if inside:
        raise UserError('the list has no closing "]", so the file is cut off.')
