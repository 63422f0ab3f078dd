import { type ReadResourceResult, type Resource, ResourceNotFoundError } from "@modelcontextprotocol/server";
import { recordReadAll } from "../delivery/reader.ts";
import type { Entry } from "../format/entries.ts";
import { harmless } from "../format/harmless.ts";
import { catalogOf } from "../insights/catalog.ts";
import { recentStream } from "../insights/read.ts";
import type { Session } from "../sessions/session.ts";
import type { Log } from "../store/log.ts";
import type { Project } from "../store/project.ts";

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

export function listResources(): Resource[] {
  return FILES.map(({ read: _read, ...file }) => file);
}

export function readResource(uri: string, project: Project, reader: Session | undefined): ReadResourceResult {
  const file = FILES.find((each) => each.uri === uri);
  if (!file) throw new ResourceNotFoundError(uri);
  if (reader && file.name === "insights.md") recordReadAll(reader);
  return { contents: [{ uri, mimeType: file.mimeType, text: harmless(file.read(project)) }] };
}

/** Not the stored bytes, which may hold a secret written by hand. */
function textOfEntries<T extends Entry>({ format }: Log<T>, entries: readonly T[]): string {
  return entries.map((entry) => format.serialize(format.redact(entry))).join("");
}
