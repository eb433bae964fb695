"""Answering one hook call, in the helper or in the hook's own process. It never fails."""

import json
import os
import sqlite3
import sys
import time
from contextlib import suppress

from holdover.hook import alarm
from holdover.hook.client import Call
from holdover.hook.failures import report
from holdover.hook.respond import Response, open_context
from holdover.hook_context import HookContext, HookTimeout
from holdover.hosts.base import Host
from holdover.hosts.hook_events import HookEvent, Reply
from holdover.hosts.registry import load_host
from holdover.store import logs
from holdover.store.workspace import default_home

_LARGEST_PAYLOAD = 32_000_000


def answer_cold(call: Call) -> None:
    """Read the payload, print the reply, and exit 0."""
    try:
        sys.stdout.buffer.write(answer(call, warm=False))
        sys.stdout.buffer.flush()
    finally:
        # Skips closing the databases and the interpreter, which take a tenth of a hook's time.
        os._exit(0)


def answer(call: Call, *, warm: bool) -> bytes:
    """What the hook prints."""
    host: Host | None = None
    event: HookEvent | None = None
    try:
        host = load_host(_host_name(call.arguments))
        if not host.is_caller(os.environ):
            return b""
        alarm.set_alarm(call.seconds_to_read)
        payload = call.payload if warm else _read_rest(call.payload)
        if not (event := host.parse(parse_payload(payload), os.environ)):
            return b""
        event.call_id = call.id
        ctx = open_context(host, event)
        if ctx and call.id and not warm:
            ctx.in_context = set()  # the worker may have recorded text that it never sent
        text = host.reply(event, Response(ctx).compose() if ctx else Reply())
        if ctx:
            _finish(ctx, call, warm)
    except (Exception, HookTimeout) as error:
        alarm.cancel()
        reply = Reply(notice=report(default_home(), event, error))
        text = host.reply(event, reply) if host else _plain_notice(reply.notice)
    finally:
        alarm.cancel()
    return text.encode(errors="replace")


def parse_payload(raw: bytes) -> dict[str, object]:
    """What a host sent, with every text in it fit to store. ValueError if it is no JSON object."""
    if not raw or raw.isspace():
        raise ValueError("the payload is empty")
    try:
        payload = json.loads(raw.decode(errors="replace").removeprefix("\ufeff"))
        if b"\\ud" in raw or b"\\uD" in raw:  # perhaps half of an emoji, which SQLite refuses
            payload = json.loads(json.dumps(payload, ensure_ascii=False).encode(errors="replace"))
    except RecursionError:
        raise ValueError("the payload is nested too deeply") from None
    if not isinstance(payload, dict):
        raise ValueError("the payload is not a JSON object")
    return payload


def _finish(ctx: HookContext, call: Call, warm: bool) -> None:
    with suppress(OSError, sqlite3.Error):  # the reply matters more
        ctx.workspace.trim_logs()
    milliseconds = f"{(time.monotonic() - call.began) * 1000:.0f}"
    entry = (ctx.workspace.project_id, ctx.event.type, milliseconds, "warm" if warm else "cold")
    logs.append(ctx.workspace.home, logs.TIMES, "\t".join(entry))


def _host_name(arguments: list[str]) -> str:
    flag, _, name = "=".join(arguments).partition("=")
    if flag != "--host":
        raise ValueError(f"expected `hook --host NAME`, got {arguments}")
    return name


def _read_rest(start: bytes) -> bytes:
    raw = start + sys.stdin.buffer.read(_LARGEST_PAYLOAD + 1 - len(start))
    if len(raw) > _LARGEST_PAYLOAD:
        while sys.stdin.buffer.read(1 << 20):  # the host would see a broken pipe
            pass
        raise ValueError("the payload is over the limit of 32 MB")
    return raw


def _plain_notice(notice: str) -> str:
    return json.dumps({"systemMessage": notice}) if notice else ""
