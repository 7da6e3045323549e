// Written by memvault init. Delete this line to keep your own edits.
// @ts-check
import { execFile } from "node:child_process";

const program = "memvault";

/**
 * @typedef {{ sessionKey?: string, sessionId?: string, workspaceDir?: string }} Session
 * @typedef {Session & { modelId?: string, trigger?: string, inputProvenance?: { kind?: string } }} Context
 * @typedef {{ role?: string, content?: string | { type?: string, text?: string }[] }} Message
 * @typedef {{ prompt?: string, currentUserMessage?: string, messages?: Message[] }} HookEvent
 * @typedef {{ on(name: string, handler: (event: HookEvent, context: Context) => unknown): void }} Api
 */

/**
 * Calls memvault and returns its reply, or nothing if anything fails.
 * @param {string} name @param {object} event @param {Context} context
 * @returns {Promise<unknown>}
 */
const hook = (name, event, context) =>
  new Promise((resolve) => {
    const child = execFile(program, ["hook", "openclaw", name], { timeout: 10000, windowsHide: true }, (error, stdout) => {
      resolve(error || !stdout ? undefined : stdout);
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ event, context }));
  })
    .then((reply) => reply && JSON.parse(String(reply)))
    .catch(() => undefined);

/** @param {Message[]} messages */
const lastAnswer = (messages) => {
  const content = messages.findLast((message) => message.role === "assistant")?.content ?? "";
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
};

export default {
  id: "memvault",
  name: "memvault",
  /** @param {Api} api */
  register(api) {
    /**
     * Only a prompt's context names the workspace, so later hooks borrow it.
     * @type {Map<string | undefined, Context>}
     */
    const sessions = new Map();

    /** @param {string} name @param {object} event @param {Context} context */
    const inSession = async (name, event, { sessionKey }) => {
      const context = sessions.get(sessionKey);
      if (context) await hook(name, event, context);
    };

    api.on("before_prompt_build", async (event, { sessionKey, sessionId, workspaceDir, modelId, trigger, inputProvenance }) => {
      if (!workspaceDir) return undefined;
      const context = { sessionKey, sessionId, workspaceDir };
      const known = sessions.get(sessionKey);
      sessions.set(sessionKey, context);
      if (!known || known.sessionId !== sessionId) await hook("session_start", {}, context);
      // The prompt may have earlier messages built into it.
      const prompt = event.currentUserMessage ?? event.prompt;
      return hook("before_prompt_build", { prompt }, { ...context, modelId, trigger, inputProvenance });
    });
    api.on("after_tool_call", (event, context) => inSession("after_tool_call", event, context));
    api.on("after_compaction", (_, context) => inSession("after_compaction", {}, context));
    api.on("agent_end", ({ messages = [] }, context) => inSession("agent_end", { answer: lastAnswer(messages) }, context));
    api.on("session_end", async (_, { sessionKey, sessionId }) => {
      const context = sessions.get(sessionKey);
      if (context && context.sessionId === sessionId) await hook("session_end", {}, context);
    });
  },
};
