"""A stand-in for Groq that plays a script, and refuses what Groq is documented to refuse."""

import json
import re
from itertools import pairwise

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


def counted(body):
    """A request's tokens by a tokenizer that is hard on figures: one for each digit."""
    text = json.dumps([body["messages"], body["tools"]], ensure_ascii=False, separators=(",", ":"))
    digits = sum(map(str.isdigit, text))
    return digits + (len(text.encode()) - digits) // 4


def with_usage(body):
    """The end of a stream that says what the server counted."""
    usage = {"choices": [], "usage": {"prompt_tokens": counted(body)}}
    return f"data: {json.dumps(usage)}\n\ndata: [DONE]\n\n"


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

    def told(self, place=-1):
        """The result that a request ends with."""
        return json.loads(self.chats[place]["messages"][-1]["content"])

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
        if (size := counted(body) + body.get("max_completion_tokens", 0)) > TOKENS_A_MINUTE:
            message = f"Request too large (TPM): Limit {TOKENS_A_MINUTE}, Requested {size}"
            return error(413, "rate_limit_exceeded", message)
        if not all(re.fullmatch(r"[\w-]{1,64}", t["function"]["name"]) for t in body["tools"]):
            return error(400, message="A tool's name is invalid")
        for message in body["messages"]:
            unknown = message.keys() - _MESSAGE_KEYS[message["role"]]
            if unknown or any("extra_content" in made for made in message.get("tool_calls", ())):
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
            return stream(
                {"reasoning": "Private thoughts.", "channel": "analysis"},
                *words,
                end=with_usage(body),
            )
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
        return stream(*deltas, finish="tool_calls", end=with_usage(body))


class Fussy(Groq):
    """Another server, which refuses all that Mistral, Gemini or DeepSeek is known to refuse."""

    def __init__(self):
        super().__init__()
        self.key, self.prefix = "none", "/v1"
        self.settings = {"LLM_BASE_URL": f"{self.url}/v1", "LLM_MODEL": "local"}

    def _refusal(self, request):
        problem = next(_fuss(request.json), None)
        return problem and Response([{"error": {"code": 400, "message": problem}}], 400)

    def _play(self, body):
        step = self.steps[0] if self.steps else None
        if not isinstance(step, dict | list):
            return super()._play(body)
        self.steps.pop(0)
        deltas = [{"reasoning_content": "Let me "}, {"reasoning_content": "think."}]
        for made in step if isinstance(step, list) else [step]:
            signature = {"google": {"thought_signature": f"signed {made['name']}"}}
            deltas.append({"tool_calls": [{"function": made, "extra_content": signature}]})
        return stream(*deltas, finish="tool_calls", end=with_usage(body))


def _fuss(body):
    first, *messages = body["messages"]
    roles = [m["role"] for m in messages if m["role"] != "tool" and "tool_calls" not in m]
    if first["role"] != "system" or roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
        yield "Conversation roles must alternate user/assistant"
    if ("tool", "user") in pairwise(message["role"] for message in messages):
        yield "Unexpected role 'user' after role 'tool'"
    for message in messages:
        for made in message.get("tool_calls", ()):
            signature = made.get("extra_content", {}).get("google", {}).get("thought_signature")
            if signature != f"signed {made['function']['name']}":
                yield "Function call is missing a thought_signature"
            if message.get("reasoning_content") != "Let me think.":
                yield "Missing reasoning_content field in the assistant message"
            if not re.fullmatch(r"[A-Za-z0-9]{9}", made["id"]):
                yield "Tool call IDs should be alphanumeric strings with length 9"
    for tool in body["tools"]:
        yield from _schema_fuss(tool["function"]["parameters"])


def _schema_fuss(schema):
    if not isinstance(schema.get("type"), str):
        yield "Proto field is not repeating, cannot start list"
    elif schema["type"] == "array":
        yield from _schema_fuss(schema.get("items", {}))
    for inner in schema.get("properties", {}).values():
        yield from _schema_fuss(inner)


def _mismatch(made, tools):
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if made["name"] not in schemas:
        return f"attempted to call tool '{made['name']}' which was not in request.tools"
    try:
        jsonschema.validate(json.loads(made["arguments"]), schemas[made["name"]])
    except jsonschema.ValidationError as problem:
        return f"parameters for tool {made['name']} did not match schema: {problem.message}"
    return None
