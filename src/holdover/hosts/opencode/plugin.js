// Written by `holdover install`. It hands OpenCode's events to Holdover and applies the replies.
import { spawnSync } from "node:child_process"

const { hook, mcp, events, gated, timeout } = SETTINGS

export const Holdover = async ({ client, directory }) => {
  // A synchronous call keeps the events in order, and lets the last one finish before an exit.
  const ask = (hook_event_name, session_id, fields) => {
    const input = JSON.stringify({ hook_event_name, session_id, cwd: directory, pid: process.pid, ...fields })
    let reply
    try {
      reply = JSON.parse(spawnSync(hook[0], hook.slice(1), { input, timeout, encoding: "utf8" }).stdout)
    } catch {}
    const message = reply?.systemMessage
    if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
    return reply ?? {}
  }
  const attach = ({ context }, { id, sessionID }, parts) => {
    if (!context) return
    const part = { type: "text", text: context, synthetic: true, messageID: id, sessionID }
    parts.push({ ...part, id: `${parts.at(-1)?.id ?? `prt_${id}`}h` })
  }

  return {
    config: async (config) => {
      config.mcp = { holdover: { type: "local", command: mcp }, ...config.mcp }
    },
    event: async ({ event: { type, properties } }) => {
      if (events.includes(type)) ask(type, properties.sessionID ?? properties.info.id)
    },
    "shell.env": async ({ sessionID }, { env }) => {
      env.OPENCODE_SESSION_ID = sessionID ?? ""
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const texts = parts.filter((part) => part.type === "text")
      attach(ask("chat.message", sessionID, { info: message, parts: texts }), message, parts)
    },
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const last = messages.findLast(({ info }) => info.role === "user")
      if (last) attach(ask("chat.request", last.info.sessionID), last.info, last.parts)
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      ask("session.compacting", sessionID)
    },
    "tool.execute.before": async ({ sessionID, ...call }, { args }) => {
      if (!new RegExp(gated).test(call.tool)) return
      const { denial } = ask("tool.execute.before", sessionID, { ...call, args })
      if (denial) throw new Error(denial)
    },
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (typeof result?.output !== "string") return
      const failure = result.metadata?.exit ? { tool, args, output: result.output } : {}
      result.output += ask("tool.execute.after", sessionID, failure).context ?? ""
    },
  }
}
