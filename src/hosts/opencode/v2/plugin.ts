import { COMMAND_SUMMARY } from "../../command-text.ts";
import { callTool, handleFor, toolsById } from "../bridge.ts";
import { Callers } from "../callers.ts";
import { COMMAND } from "../names.ts";
import { tryRequest } from "../request.ts";
import type { Context } from "./api.ts";
import { addHooks, followEvents } from "./hooks.ts";

/** Returns what OpenCode calls when it unloads the plugin. */
export async function setup(host: Context): Promise<() => void> {
  const callers = new Callers(host.location.directory, async (sessionID) => {
    const { parentID, location } = await host.session.get({ sessionID });
    return { parentID, directory: location.directory };
  });
  const handle = handleFor(callers);

  await host.command.transform((commands) =>
    commands.add({
      name: COMMAND,
      description: COMMAND_SUMMARY,
      // The prompt's hook does the work.
      async execute({ sessionID, prompt, delivery }) {
        await host.session.prompt({ sessionID, delivery, text: `/${COMMAND} ${prompt.text}`.trim() });
      },
    }),
  );
  await host.tool.transform((tools) => {
    for (const [name, tool] of toolsById) {
      tools.add({
        name,
        description: tool.description,
        input: tool.inputSchema,
        options: { codemode: false },
        execute: async (input, { sessionID }) => ({
          content: await callTool(await callers.of(sessionID), tool, input),
        }),
      });
    }
  });
  await addHooks(host, callers, handle);
  const unloaded = new AbortController();
  void tryRequest("follow sessions", () => followEvents(host, callers, handle, unloaded.signal));

  return () => {
    unloaded.abort();
    // The background service outlives its terminals. A session that goes on comes back with its next event.
    for (const caller of callers.sessions()) handle(caller, { kind: "end" });
  };
}
