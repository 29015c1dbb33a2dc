"""A stand-in for Groq that plays a script, and refuses what Groq is documented to refuse."""

import json
import re

import jsonschema

from tests.support.server import Response, Server

KEY = "gsk_test_0123456789abcdefghij"
MODELS = ("openai/gpt-oss-20b", "openai/gpt-oss-120b", "qwen/qwen3.8-27b")
TOKENS_A_MINUTE = 8_000
_MESSAGE_KEYS = {
    "system": {"role", "content"},
    "user": {"role", "content"},
    "assistant": {"role", "content", "tool_calls", "reasoning"},
    "tool": {"role", "content", "tool_call_id"},
}
_AUDIO = ("flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "opus", "wav", "webm")


def call(name, /, **arguments):
    """A step in which the model calls a tool. A list of these is several calls in one reply."""
    return {"name": name, "arguments": json.dumps(arguments)}


def raw_call(name, arguments):
    """A call with its arguments as text, passed on unchecked as other servers do."""
    return {"name": name, "arguments": arguments, "unchecked": True}


def error(status, code=None, message="", headers=None, **more):
    details = {"message": message, "type": "invalid_request_error", "code": code} | more
    return Response({"error": details}, status, headers or {})


def stream(*deltas, finish="stop", end="data: [DONE]\n\n"):
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices += [{"index": 0, "delta": {}, "finish_reason": finish}] if finish else []
    events = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return Response(events + end, headers={"content-type": "text/event-stream"})


class Groq(Server):
    """A step of the script is a text, a call, a list of calls, a Response, or a function of the
    request's body that gives one of those. After the script, the model says "Anything else?".
    """

    def __init__(self):
        super().__init__()
        self.steps = []
        self.heard = ""  # what Whisper makes of any recording
        self.key, self.prefix, self.models = KEY, "/openai/v1", MODELS

    def script(self, *steps):
        self.steps = list(steps)

    @property
    def chats(self):
        return [request.json for request in self.requests if "chat" in request.path]

    def respond(self, request):
        if request.headers.get("authorization") != f"Bearer {self.key}":
            return error(401, "invalid_api_key", "Invalid API Key")
        match request.path.removeprefix(self.prefix):
            case "/models":
                return Response({"data": [{"id": model} for model in self.models]})
            case "/audio/transcriptions":
                name = re.search(rb'filename="([^"]*)"', request.body)[1].decode()
                if name.rpartition(".")[2] not in _AUDIO:
                    return error(400, message="file must be one of the following types")
                return Response({"text": self.heard})
            case "/chat/completions":
                return self._refusal(request) or self._play(request.json)
        return error(404, "unknown_url", "Unknown request URL")

    def _refusal(self, request):
        body, open_calls = request.json, set()
        if body["model"] not in self.models:
            return error(404, "model_not_found", f"The model `{body['model']}` does not exist")
        if len(request.body) // 4 + body.get("max_completion_tokens", 0) > TOKENS_A_MINUTE:
            return error(413, "rate_limit_exceeded", "Request too large (TPM): Limit 8000")
        if not all(re.fullmatch(r"[\w-]{1,64}", t["function"]["name"]) for t in body["tools"]):
            return error(400, message="A tool's name is invalid")
        for message in body["messages"]:
            if message.keys() - _MESSAGE_KEYS[message["role"]]:
                return error(400, message="A property of a message is unsupported")
            if (message["role"] == "tool") != bool(open_calls):
                return error(400, message="Tools should have a name!")
            open_calls.discard(message.get("tool_call_id"))
            open_calls |= {made["id"] for made in message.get("tool_calls", ())}
        return None

    def _play(self, body):
        step = self.steps.pop(0) if self.steps else "Anything else?"
        step = step(body) if callable(step) else step
        if step is None or isinstance(step, Response):
            return step
        if isinstance(step, str):
            words = ({"content": word} for word in re.findall(r"\s*\S+", step))
            return stream({"reasoning": "Private thoughts.", "channel": "analysis"}, *words)
        deltas = []
        for index, made in enumerate(step if isinstance(step, list) else [step]):
            if not made.get("unchecked") and (problem := _mismatch(made, body["tools"])):
                written = json.dumps(
                    {"name": made["name"], "arguments": json.loads(made["arguments"])}
                )
                return error(400, "tool_use_failed", problem, failed_generation=written)
            function = {"name": made["name"], "arguments": made["arguments"]}
            call_id = f"fc_{len(self.requests):08}-0000-0000-0000-{index:012}"
            piece = {"index": index, "id": call_id, "type": "function", "function": function}
            deltas.append({"tool_calls": [piece]})
        return stream(*deltas, finish="tool_calls")


def _mismatch(made, tools):
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if made["name"] not in schemas:
        return f"attempted to call tool '{made['name']}' which was not in request.tools"
    try:
        jsonschema.validate(json.loads(made["arguments"]), schemas[made["name"]])
    except jsonschema.ValidationError as problem:
        return f"parameters for tool {made['name']} did not match schema: {problem.message}"
    return None
