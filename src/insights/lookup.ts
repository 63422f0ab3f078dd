import type { InsightEntry } from "../format/entries.ts";
import { isId } from "../format/identity.ts";
import type { Project } from "../store/project.ts";
import { catalogIfLoaded, catalogOf, InsightDoc, idsEndedBy } from "./catalog.ts";
import { Ranker } from "./relevance/ranker.ts";

// Each look-up answers from the catalog where it is loaded, and otherwise parses only the entries that could match.

const RECENT_BYTES = 256 * 1024;
const RECENT_ENTRIES = 50;

export interface Found {
  readonly entry: InsightEntry;
  readonly endedBy: InsightEntry | undefined;
}

export function findInsight(project: Project, id: string): Found | undefined {
  if (!isId(id)) return undefined;
  for (const bytes of catalogIfLoaded(project) ? [] : [RECENT_BYTES, Infinity]) {
    const mentions = project.insights.matching(new RegExp(`"${id}"`, "g"), bytes);
    const entry = mentions.findLast((mention) => mention.id === id);
    if (entry) return { entry, endedBy: mentions.findLast((mention) => idsEndedBy(mention).includes(id)) };
  }
  // An id made from the content is nowhere in the text.
  const catalog = catalogOf(project);
  const entry = catalog.find(id)?.entry;
  return entry && { entry, endedBy: catalog.endedBy.get(id) };
}

/** The latest insights that may have this title, or that may end another. */
export function recentInsights(project: Project, title: string): readonly InsightEntry[] {
  const docs = catalogIfLoaded(project)?.docs.slice(-RECENT_ENTRIES);
  if (docs) return docs.map((doc) => doc.entry);
  // Only punctuation is ever escaped in the file.
  const [longest = ""] = title.split(/[!-/:-@[-`{-~]/).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`${literally(longest.trim())}|"replaces"|"retracts"`, "g");
  return project.insights.matching(pattern, RECENT_ENTRIES * 512);
}

/** For each file, the insights about it, newest first. Withdrawn ones are among them. */
export function insightsAbout(project: Project, files: readonly string[]): InsightDoc[][] {
  const ranker = catalogIfLoaded(project)?.ranker ?? new Ranker(mentioning(project, files));
  return files.map((file) => ranker.about(file));
}

/** The insights that have one of these phrases, given in lower case, and maybe others. Newest first, withdrawn ones too. */
export function insightsSaying(project: Project, phrases: readonly string[]): InsightDoc[] {
  if (phrases.length === 0) return [];
  const ranker = catalogIfLoaded(project)?.ranker;
  if (ranker) return ranker.saying(phrases);
  const pattern = new RegExp(`(?<![a-z])(?:${phrases.map(literally).join("|")})`, "gi");
  return project.insights
    .matching(pattern)
    .map((entry) => new InsightDoc(entry))
    .reverse();
}

/** A path that is about a file ends in one of the file's segments. */
function mentioning(project: Project, files: readonly string[]): InsightDoc[] {
  const segments = new Set(files.flatMap((file) => file.split("/")));
  const pattern = new RegExp(`(?:${[...segments].map(literally).join("|")})(?![\\w-]|[/\\\\]+\\w)`, "g");
  return project.insights.matching(pattern).map((entry) => new InsightDoc(entry));
}

/** A pattern for the text's bytes. */
function literally(text: string): string {
  return Buffer.from(text).toString("hex").replace(/../g, "\\x$&");
}
