import { ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { recordReadAll } from "../delivery/reader.ts";
import type { Entry } from "../format/entries.ts";
import { harmless } from "../format/harmless.ts";
import { locate } from "../git/locate.ts";
import type { Caller } from "../hub/events.ts";
import type { Hub } from "../hub/hub.ts";
import { welcome } from "../hub/joining.ts";
import { catalogOf } from "../insights/catalog.ts";
import { recentStream } from "../insights/read.ts";
import { pickName } from "../sessions/membership.ts";
import type { Session } from "../sessions/session.ts";
import type { Log } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import { inputSchemaOf, TEXT, type Values } from "../tools/arguments.ts";

// What a client without hooks gets in their place.

export const PLAIN_INSTRUCTIONS =
  "Khala shares what this project's agent sessions learn. When the user asks you to join it, call `join`. News then comes with each tool's answer.";

export const JOIN_ARGUMENTS = { name: TEXT, task: TEXT, cwd: TEXT };

export const joinTool = {
  name: "join",
  description: "Join Khala under a short name and get a briefing. cwd is the project's folder.",
  inputSchema: inputSchemaOf(JOIN_ARGUMENTS),
  annotations: { destructiveHint: false, openWorldHint: false },
};

export function joinPlainly(hub: Hub, caller: Caller, input: Values<typeof JOIN_ARGUMENTS>): string {
  const name = input.name ?? pickName(locate(caller.cwd));
  return welcome(hub.join(caller, name, input.task), name).text;
}

const FILES = [
  {
    uri: "khala://insights.md",
    name: "insights.md",
    description: "Every insight, corrections included.",
    mimeType: "text/markdown",
    read: (project: Project): string =>
      textOfEntries(
        project.insights,
        catalogOf(project).docs.map(({ entry }) => entry),
      ),
  },
  {
    uri: "khala://stream.jsonl",
    name: "stream.jsonl",
    description: "The event log: whole up to 200 lines, else its last 100.",
    mimeType: "application/jsonl",
    read: (project: Project): string => textOfEntries(project.stream, recentStream(project).entries),
  },
];

export function serveFiles(server: Server, project: () => Project, session: () => Session | undefined): void {
  server.setRequestHandler("resources/list", () => ({ resources: FILES.map(({ read: _read, ...file }) => file) }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => {
    const file = FILES.find((each) => each.uri === uri);
    if (!file) throw new ResourceNotFoundError(uri);
    const reader = session();
    if (reader && file.name === "insights.md") recordReadAll(reader);
    return { contents: [{ uri, mimeType: file.mimeType, text: harmless(file.read(project())) }] };
  });
}

/** Not the stored bytes, which may hold a secret written by hand. */
function textOfEntries<T extends Entry>({ format }: Log<T>, entries: readonly T[]): string {
  return entries.map((entry) => format.serialize(format.redact(entry))).join("");
}
