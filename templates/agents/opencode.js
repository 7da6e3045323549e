// Written by memvault init. Delete this line to keep your own edits.
// @ts-check
import { spawnSync } from "node:child_process";

const program = "memvault";

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Memvault = async ({ client, directory }) => {
  /**
   * The session that each subagent works for; "" for the user's own sessions.
   * @type {Map<string, string>}
   */
  const parents = new Map();

  /**
   * The messages that sum up a compacted session, and so say nothing new.
   * @type {Set<string>}
   */
  const summaries = new Set();

  // `opencode run` has no screen for a toast.
  const toasts = process.argv[2] !== "run";

  const loaded = Date.now();
  let untold = "";

  /**
   * A prompt from the command line comes before the screen listens for toasts, so
   * its notice waits for the first tool or the end of the turn.
   * @param {string} name @param {string | undefined} notice
   */
  const tell = (name, notice) => {
    untold = `${untold} ${notice ?? ""}`.trim();
    const isListening = name === "tool.execute.after" || name === "session.idle" || Date.now() - loaded > 15000;
    if (!untold || !isListening) return;
    const duration = 5000 + 50 * untold.length; // time to read it
    client.tui.showToast({ body: { message: untold, variant: "info", duration } }).catch(() => {});
    untold = "";
  };

  /** @param {string} session @param {string | undefined} parent */
  const adopt = (session, parent) => parents.set(session, parent ? parents.get(parent) || parent : "");

  /**
   * Calls memvault, shows its notice and returns the text to inject. It waits, since
   * `opencode run` exits without awaiting a handler, and never throws, which would end the prompt.
   * @param {string} name @param {string} session @param {object} payload
   * @returns {string}
   */
  const hook = (name, session, payload) => {
    try {
      const input = JSON.stringify({ ...payload, cwd: directory, toasts, parent: parents.get(session) });
      const { stdout } = spawnSync(program, ["hook", "opencode", name], {
        cwd: directory,
        input,
        encoding: "utf8",
        timeout: 10000,
        windowsHide: true,
      });
      const { context = "", notice } = JSON.parse(stdout || "{}");
      tell(name, notice);
      return context;
    } catch {
      return "";
    }
  };

  return {
    dispose: async () => {
      for (const [sessionID, parent] of parents) {
        if (!parent) hook("dispose", sessionID, { input: { sessionID } });
      }
    },
    "chat.message": async (input, output) => {
      const { sessionID } = input;
      if (!parents.has(sessionID)) {
        const resumed = await client.session.get({ path: { id: sessionID } }).catch(() => undefined);
        adopt(sessionID, resumed?.data?.parentID);
      }
      const text = hook("chat.message", sessionID, { input, output });
      const last = output.parts.at(-1);
      if (text && last) {
        // Parts are kept in the order of their ids.
        output.parts.push({ id: `${last.id}m`, sessionID, messageID: output.message.id, type: "text", text, synthetic: true });
      }
    },
    "tool.execute.after": async (input, output) => {
      const text = hook("tool.execute.after", input.sessionID, { input, output });
      if (text && typeof output.output === "string") output.output += `\n\n${text}`;
    },
    "experimental.text.complete": async (input, output) => {
      hook("experimental.text.complete", input.sessionID, { input, output, summary: summaries.has(input.messageID) });
    },
    event: async ({ event }) => {
      switch (event.type) {
        case "session.created":
          adopt(event.properties.info.id, event.properties.info.parentID);
          hook(event.type, event.properties.info.id, { event });
          break;
        case "session.compacted":
        case "session.idle":
          hook(event.type, event.properties.sessionID, { event });
          break;
        case "message.updated":
          if (event.properties.info.summary === true) summaries.add(event.properties.info.id);
          break;
        case "message.part.updated": {
          const { part } = event.properties;
          if (part.type === "tool" && part.state.status === "error") hook(event.type, part.sessionID, { event });
        }
      }
    },
  };
};
