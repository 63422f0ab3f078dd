import { resolve } from "node:path";
import { Server } from "@modelcontextprotocol/server";
import { locate } from "../git/locate.ts";
import type { Caller } from "../hub/events.ts";
import type { Hub } from "../hub/hub.ts";
import { welcome } from "../hub/joining.ts";
import { pickName } from "../sessions/membership.ts";
import { PLAIN_MCP_HOST } from "../sessions/session.ts";
import { randomToken } from "../store/files.ts";
import { inputSchemaOf, parseArguments, TEXT } from "../tools/arguments.ts";
import { attempt, withNotice } from "../tools/tools.ts";
import { VERSION } from "../version.ts";
import { askForRoots, projectFolder } from "./project-folder.ts";
import { listResources, readResource } from "./resources.ts";
import { callTool, listTools, resultOf } from "./tools.ts";

const OPTIONS = {
  capabilities: { tools: {}, resources: {} },
  instructions:
    "Khala shares what this project's agent sessions learn. When the user asks you to join it, call `join`. News then comes with each tool's answer.",
  // The SDK's default is ten minutes, meant for questions to a person.
  inputRequired: { roundTimeoutMs: 10_000 },
};

const JOIN_ARGUMENTS = { name: TEXT, task: TEXT, cwd: TEXT };

const joinTool = {
  name: "join",
  description: "Join Khala under a short name and get a briefing. cwd is the project's folder.",
  inputSchema: inputSchemaOf(JOIN_ARGUMENTS),
  annotations: { destructiveHint: false, openWorldHint: false },
};

/** The server for a client without hooks. The connection itself is the session, and a tool joins it. */
export function plainServer(hub: Hub): Server {
  const server = new Server({ name: "khala", version: VERSION }, OPTIONS);
  let self: Caller = { host: PLAIN_MCP_HOST, id: randomToken() + randomToken(), cwd: process.cwd() };

  server.setRequestHandler("tools/list", () => ({ tools: [joinTool, ...listTools()] }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input = {} } }, context) => {
    if (name !== joinTool.name) return callTool(hub, self, name, input);
    const start = resolve(self.cwd, typeof input.cwd === "string" ? input.cwd : "");
    const join = (): string => {
      const given = parseArguments(JOIN_ARGUMENTS, input);
      const caller = { ...self, cwd: projectFolder(context, start) };
      const wanted = given.name ?? pickName(locate(caller.cwd));
      const { text, notice } = welcome(hub.join(caller, wanted, given.task), wanted);
      self = caller;
      // Its first line says that the session has joined, which the briefing does too.
      return withNotice(text, notice?.split("\n").slice(1).join("\n")) ?? "";
    };
    return askForRoots(server, context, start) ?? resultOf(await attempt(join));
  });

  server.setRequestHandler("resources/list", () => ({ resources: listResources() }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler(
    "resources/read",
    ({ params: { uri } }, context) =>
      askForRoots(server, context, self.cwd) ??
      readResource(uri, hub.project(locate(projectFolder(context, self.cwd))), hub.session(self)),
  );
  return server;
}
