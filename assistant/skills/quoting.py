"""Results that hold other people's words."""

from assistant.text import clip
from assistant.toolkit import Text, current_turn

DIGEST_LENGTH = 3_800


def quoted(text: str, gist: str) -> Text:
    """The model reads the text only if it asked for it. Otherwise its history gets the gist.

    While such text is in the history, each change that the model makes needs a yes.
    """
    if current_turn().by_model:
        return Text(text, clip(text, DIGEST_LENGTH), outside=True)
    return Text(text, f"{gist} Call the tool again to read it.")
