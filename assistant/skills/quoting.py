"""Results that hold other people's words."""

from assistant.text import clip
from assistant.toolkit import Exposure, Text

DIGEST_LENGTH = 3_800


def quoted(text: str, gist: str) -> Text:
    """The model reads the text only if it asked for it. Otherwise its history gets the gist."""
    return Text(text, clip(text, DIGEST_LENGTH), exposure=Exposure.FETCHED, gist=gist)
