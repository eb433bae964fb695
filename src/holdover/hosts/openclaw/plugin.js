// Written by `holdover install`. It hands OpenClaw's hooks to Holdover and applies the replies.
import { exec } from "node:child_process"

const { hook, observed, gated, timeout } = SETTINGS
const folders = new Map() // tool hooks are not told the workspace
// Text for the stored copy of a session's next result. OpenClaw loads this module several times.
const toStore = (globalThis[Symbol.for("holdover.toStore")] ??= new Map())

const withText = (result, text) => ({ ...result, content: [...result.content, { type: "text", text }] })

// Not a synchronous call: one gateway serves every chat.
const run = (input) =>
  new Promise((resolve) => {
    const child = exec(hook, { timeout }, (_, output) => resolve(output))
    child.stdin.on("error", () => {}).end(input)
  })

export default {
  id: "holdover",
  name: "Holdover",
  register(api) {
    const ask = async (hook_event_name, { messages, ...event }, context) => {
      try {
        const { sessionId, sessionKey, workspaceDir } = context
        if (workspaceDir) folders.set(sessionKey, workspaceDir)
        const where = { session_id: sessionId ?? sessionKey, cwd: folders.get(sessionKey) }
        const reply = JSON.parse(await run(JSON.stringify({ hook_event_name, ...where, pid: process.pid, event, context })))
        if (reply.systemMessage) api.logger.warn(reply.systemMessage)
        return reply
      } catch {
        return {}
      }
    }

    for (const name of observed) api.on(name, async (event, ctx) => void (await ask(name, event, ctx)))
    api.on("before_prompt_build", async (event, ctx) => {
      const { context } = await ask("before_prompt_build", event, ctx)
      if (context) return { prependContext: context }
    })
    api.on("before_tool_call", async (event, ctx) => {
      if (!new RegExp(gated).test(event.toolName)) return
      const { denial } = await ask("before_tool_call", event, ctx)
      if (denial) return { block: true, blockReason: denial }
    })
    const afterTool = async (event, ctx) => {
      const { context, stored } = await ask("tool_result", event, ctx)
      if (stored) toStore.set(ctx.sessionKey, stored)
      if (context) return { result: withText(event.result, context) }
    }
    api.on("tool_result_persist", ({ message }, { sessionKey }) => {
      const text = toStore.get(sessionKey)
      if (toStore.delete(sessionKey)) return { message: withText(message, text) }
    })
    api.registerAgentToolResultMiddleware(afterTool, { runtimes: ["openclaw"] })
  },
}
