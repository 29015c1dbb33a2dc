"""Speech to text with Whisper. This always goes to Groq, whichever server has the chat model."""

import groq

from assistant.errors import ModelError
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
    url = settings().groq_url
    try:
        with groq.Groq(api_key=settings().groq_key, base_url=url, max_retries=0) as sdk:
            # Groq goes by the file's name, and refuses Telegram's ".oga".
            file = ("voice.ogg", recording)
            heard = sdk.audio.transcriptions.create(model=MODEL, file=file, timeout=TIMEOUT)
    except groq.APIStatusError as error:
        fault = f"Groq has a fault (HTTP {error.status_code}). Send it again."
        raise ModelError(_PROBLEMS.get(error.status_code, fault)) from None
    except (groq.APIError, ValueError):
        raise ModelError("Groq did not answer. Send it again.") from None
    words = one_line(getattr(heard, "text", None) or "")  # a web page comes back as a plain str
    if not words:
        raise ModelError("No words came through. Try again closer to the microphone.")
    return redact(words)
