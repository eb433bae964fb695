// Written by `holdover install`. It hands pi's events to Holdover and applies the replies.
import { spawnSync } from "node:child_process"

const { hook, server, gated, timeout } = SETTINGS

export default function (pi) {
  const ask = ({ type }, ctx, fields) => {
    const input = JSON.stringify({
      hook_event_name: type,
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
      cwd: ctx.cwd,
      pid: process.pid,
      ...fields,
    })
    let reply
    try {
      reply = JSON.parse(spawnSync(hook, { input, timeout, shell: true, encoding: "utf8" }).stdout)
    } catch {}
    if (reply?.systemMessage) ctx.ui.notify(reply.systemMessage, "warning")
    return reply ?? {}
  }
  const message = (content) => ({ customType: "holdover", content, display: false })
  const notes = new Map() // text from before a call, until its result can carry it
  let running = false
  let source

  pi.registerMcpServer?.("holdover", server)
  for (const name of ["session_start", "agent_settled", "session_before_compact", "session_shutdown"]) {
    pi.on(name, (event, ctx) => void ask(event, ctx, { reason: event.reason }))
  }
  pi.on("agent_start", () => void (running = true))
  pi.on("agent_end", () => void (running = false))
  pi.on("input", (event) => {
    source = event.source
    if (source === "extension") pi.appendEntry("holdover", { notTyped: event.text })
  })
  pi.on("before_agent_start", (event, ctx) => {
    const { context } = ask(event, ctx, { prompt: event.prompt, source })
    if (context) return { message: message(context) }
  })
  pi.on("session_compact", (event, ctx) => {
    const continues = running || event.willRetry || ctx.hasPendingMessages()
    const { context } = ask(event, ctx, { continues })
    if (context) pi.sendMessage(message(context), { deliverAs: "steer" })
  })
  pi.on("tool_call", (event, ctx) => {
    if (!new RegExp(gated).test(event.toolName)) return
    const { denial, context } = ask(event, ctx, event)
    if (denial) return { block: true, reason: denial }
    if (context) notes.set(event.toolCallId, context)
  })
  pi.on("tool_result", (event, ctx) => {
    const { toolCallId, toolName, input, content, structuredContent } = event
    const cure = event.isError && ask(event, ctx, { toolName, input, content }).context
    const added = [notes.get(toolCallId), cure].filter(Boolean).map((text) => ({ type: "text", text }))
    notes.delete(toolCallId)
    if (added.length) return { content: [...content, ...added], structuredContent }
  })
}
