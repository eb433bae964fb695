"""A hook as a process: it reads one payload, prints one reply, and exits 0 whatever happens."""

from __future__ import annotations

import json
import os
import sys
import time

from holdover.hook import alarm
from holdover.hook.failures import report
from holdover.hook.respond import Response, open_context
from holdover.hook_context import HookTimeout
from holdover.hosts.base import Host
from holdover.hosts.hook_events import HookEvent, Reply
from holdover.hosts.registry import load_host
from holdover.store import logs
from holdover.store.workspace import default_home

_LARGEST_PAYLOAD = 32_000_000
_PAYLOAD_SECONDS = 3.0  # a host that died may never close the pipe


def run(arguments: list[str]) -> None:
    """Serve one hook call, and end the process."""
    try:
        _serve(arguments)
    finally:
        # Skips closing the databases and the interpreter, which take a tenth of a hook's time.
        os._exit(0)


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


def _serve(arguments: list[str]) -> None:
    began = time.monotonic() - time.process_time()
    host: Host | None = None
    hook_event: HookEvent | None = None
    try:
        host = load_host(_host_name(arguments))
        alarm.set_alarm(_PAYLOAD_SECONDS)
        hook_event = host.parse(parse_payload(_read_payload()), os.environ)
        if not hook_event:
            return
        ctx = open_context(host, hook_event)
        _print(host.reply(hook_event, Response(ctx).compose() if ctx else Reply()))
    except (Exception, HookTimeout) as error:
        alarm.cancel()
        reply = Reply(notice=report(default_home(), hook_event, error))
        _print(host.reply(hook_event, reply) if host else _plain_notice(reply.notice))
        return
    if ctx:
        workspace = ctx.workspace
        workspace.trim_logs()
        spent = f"{(time.monotonic() - began) * 1000:.0f}"
        logs.append(
            workspace.home, logs.TIMES, f"{workspace.project_id}\t{hook_event.type}\t{spent}"
        )


def _host_name(arguments: list[str]) -> str:
    flag, _, name = "=".join(arguments).partition("=")
    if flag != "--host":
        raise ValueError(f"expected `hook --host NAME`, got {arguments}")
    return name


def _read_payload() -> bytes:
    raw = sys.stdin.buffer.read(_LARGEST_PAYLOAD + 1)
    if len(raw) > _LARGEST_PAYLOAD:
        while sys.stdin.buffer.read(1 << 20):  # the host would see a broken pipe
            pass
        raise ValueError("the payload is over the limit of 32 MB")
    return raw


def _plain_notice(notice: str) -> str:
    return json.dumps({"systemMessage": notice}) if notice else ""


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()
