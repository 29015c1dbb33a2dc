"""Speech to text with Whisper. This always goes to Groq, whichever server has the chat model."""

import groq

from assistant.errors import ModelError
from assistant.llm import client, faults
from assistant.text import one_line
from config import redact, settings

MODEL = "whisper-large-v3-turbo"
TIMEOUT = 30  # seconds

_PROBLEMS = {
    401: 'Groq refused the API key. Check GROQ_API_KEY, or run "task-agent setup".',
    413: "It is too long for Groq. Send a shorter one.",
    429: "Groq's limit for speech is reached. Type it, or try again later.",
}


def transcribe(recording: bytes) -> str:
    """The words in an Ogg recording."""
    sdk = client.connect(settings().groq_url, settings().groq_key, TIMEOUT)
    file = ("voice.ogg", recording)  # Groq goes by the file's name, and refuses Telegram's ".oga"
    try:
        heard = sdk.audio.transcriptions.create(model=MODEL, file=file)
    except groq.APIStatusError as error:
        raise ModelError(_refusal(error)) from None
    except (groq.APIError, ValueError):
        raise ModelError("Groq did not answer. Send it again.") from None
    words = one_line(getattr(heard, "text", None) or "")  # a web page comes back as a plain str
    if not words:
        raise ModelError("No words came through. Try again closer to the microphone.")
    return redact(words)


def _refusal(error: groq.APIStatusError) -> str:
    if error.status_code in _PROBLEMS:
        return _PROBLEMS[error.status_code]
    cause = f"HTTP {error.status_code}"
    if reason := faults.reason_in(error.body):
        cause += f": {reason}"
    return f"Groq refused it ({cause}). Send it again."
