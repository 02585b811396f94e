"""Plays a script as a model would, in the streaming formats of Anthropic, OpenAI and Google.

A script is a list of moves, one for each request. A move is a text or a list of `Use`s.
"""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

# A subagent's prompt holds this, by which its requests are told from its parent's.
SUBAGENT_MARK = "(errand)"
TOKENS_IN, TOKENS_OUT = 100, 7


class Use(NamedTuple):
    """Calls a tool. For Codex, `given` is the text of a script."""

    tool: str
    given: dict | str


def fresh(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def messages_events(move, request):
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    message = {"id": fresh("msg"), "type": "message", "role": "assistant", "content": []}
    yield "message_start", {"message": message | {"model": request["model"], "usage": usage}}
    if isinstance(move, str):
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": move})]
    else:
        blocks = [
            (
                {"type": "tool_use", "id": fresh("toolu"), "name": tool, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(given)},
            )
            for tool, given in move
        ]
    for index, (empty, filling) in enumerate(blocks):
        yield "content_block_start", {"index": index, "content_block": empty}
        yield "content_block_delta", {"index": index, "delta": filling}
        yield "content_block_stop", {"index": index}
    reason = "end_turn" if isinstance(move, str) else "tool_use"
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
    yield "message_stop", {}


def responses_events(move, request):
    response = {"id": fresh("resp")}
    yield "response.created", {"response": response}
    if isinstance(move, str):
        text = [{"type": "output_text", "text": move}]
        items = [{"type": "message", "id": fresh("msg"), "role": "assistant", "content": text}]
    else:
        items = [
            {"type": "custom_tool_call", "call_id": fresh("call"), "name": tool, "input": script}
            for tool, script in move
        ]
    for item in items:
        yield "response.output_item.done", {"item": item}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    usage["total_tokens"] = TOKENS_IN + TOKENS_OUT
    yield "response.completed", {"response": response | {"usage": usage}}


def gemini_events(move, request):
    if isinstance(move, str):
        parts = [{"text": move}]
    else:
        parts = [{"functionCall": {"name": tool, "args": given}} for tool, given in move]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    usage = {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT}
    yield None, {"candidates": [candidate], "usageMetadata": usage}


FORMATS = {
    "/messages": messages_events,
    "/responses": responses_events,
    ":streamGenerateContent": gemini_events,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        events = next((it for ending, it in FORMATS.items() if path.endswith(ending)), None)
        if events is None:
            self.send_error(404)
            return
        move = self.server.next_move(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, fields in events(move, request):
            head, data = (f"event: {name}\n", {"type": name} | fields) if name else ("", fields)
            self.wfile.write(f"{head}data: {json.dumps(data)}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    """Keeps the text of each request: the agent's in `requests`, a subagent's in `errands`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def play(self, script=(), errand=()):
        self.script, self.errand = list(script), list(errand)
        self.requests, self.errands = [], []

    def next_move(self, request):
        if "tools" not in request and "input" not in request:
            return "A title"  # One of the client's own side requests.
        opening = json.dumps(request.get("messages", [])[:1])
        is_errand = SUBAGENT_MARK in opening
        (self.errands if is_errand else self.requests).append(json.dumps(request))
        moves = self.errand if is_errand else self.script
        return moves.pop(0) if moves else "That is all."
