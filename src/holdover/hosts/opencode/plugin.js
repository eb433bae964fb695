// Written by `holdover install`. It hands OpenCode's events to Holdover and applies the replies.
import { spawnSync } from "node:child_process"

const { hook, mcp, events, gated, timeout } = SETTINGS

// A synchronous call keeps the events in order, and lets the last one finish before an exit.
const asker = (cwd, warn) => (hook_event_name, session_id, fields) => {
  const input = JSON.stringify({ hook_event_name, session_id, cwd, pid: process.pid, ...fields })
  let reply
  try {
    reply = JSON.parse(spawnSync(hook[0], hook.slice(1), { input, timeout, encoding: "utf8" }).stdout)
  } catch {}
  if (reply?.systemMessage) warn(reply.systemMessage)
  return reply ?? {}
}

const gate = (ask, session, tool, args) => {
  if (!new RegExp(gated).test(tool)) return
  const { denial } = ask("tool.execute.before", session, { tool, args })
  if (denial) throw new Error(denial)
}

// OpenCode 1 calls this.
const server = async ({ client, directory }) => {
  const toast = (message) => client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  const ask = asker(directory, toast)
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
    "tool.execute.before": async ({ sessionID, tool }, { args }) => gate(ask, sessionID, tool, args),
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (typeof result?.output !== "string") return
      const failure = result.metadata?.exit ? { tool, args, output: result.output } : {}
      result.output += ask("tool.execute.after", sessionID, failure).context ?? ""
    },
  }
}

// OpenCode 2 calls this.
const setup = async (ctx) => {
  if (!ctx.tool?.hook) return
  const ask = asker(ctx.location.directory, console.warn)
  const sessions = new Set() // events come from every folder that the service has open

  await ctx.mcp.transform((servers) => {
    if (!servers.get("holdover")) servers.set("holdover", { type: "local", command: mcp, codemode: false })
  })
  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    const { context: text } = ask("chat.message", sessionID, { type: "user", text: prompt.text })
    if (text) await ctx.session.synthetic({ sessionID, text, resume: false })
  })
  await ctx.session.hook("context", ({ sessionID, messages }) => {
    sessions.add(sessionID)
    const { context: text } = ask("chat.request", sessionID)
    if (text) messages.push({ role: "user", content: [{ type: "text", text }] })
  })
  await ctx.session.hook("compaction", ({ sessionID }) => void ask("session.compacting", sessionID))
  await ctx.tool.hook("execute.before", ({ sessionID, tool, input }) => gate(ask, sessionID, tool, input))
  await ctx.tool.hook("execute.after", (call) => {
    const { sessionID, tool, input: args, result } = call
    if (!Array.isArray(result?.content)) return
    const output = result.content.map((part) => part.text ?? "").join("\n")
    const { context: text } = ask("tool.execute.after", sessionID, result.metadata?.exit ? { tool, args, output } : {})
    if (text) call.result = { ...result, content: [...result.content, { type: "text", text }] }
  })

  const stop = new AbortController()
  const listen = async () => {
    for await (const { type, data } of ctx.event.subscribe({ signal: stop.signal })) {
      if (events.includes(type) && sessions.has(data.sessionID)) ask(type, data.sessionID)
    }
  }
  listen().catch(() => {})
  return () => stop.abort()
}

export default { id: "holdover", server, setup }
