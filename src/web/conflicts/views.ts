import { deedSummary } from "../../collisions/breaks/wording.ts";
import type { OverlapKind } from "../../collisions/compare/merge.ts";
import { openCopyIn } from "../../collisions/resolve/open-copy.ts";
import { hash } from "../../format/hash.ts";
import { redact } from "../../format/secrets.ts";
import type { Place } from "../../store/place.ts";
import type { ConflictView } from "../api.ts";
import type { Conflict, Party } from "./known.ts";

const REMARKS: Partial<Record<string, string>> = {
  binary: " (binary)",
  type: " (a file against a folder or link)",
} satisfies Partial<Record<OverlapKind, string>>;

/** What a shell takes as one word, and no program as an option. */
const PLAIN_WORD = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_./-]*$/u;

function partyText({ names, file: { action, path, lines, part } }: Party): string {
  const deeds = { edits: "", adds: "adds it", deletes: "deletes it", renames: `renames it to ${path}` };
  const ranges = lines.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", ");
  const places = ranges && action !== "deletes" && `at ${/^\d+$/.test(ranges) ? "line" : "lines"} ${ranges}`;
  const deed = part ? deedSummary(part.name, part, path) : deeds[action] || (places ? "" : "changes it");
  return [names.join(" and "), deed, places].filter(Boolean).join(" ");
}

/** Such as "auth at lines 7-8, 20 · db deletes it". Unlike a terminal's line, it has every place. */
export function conflictText({ overlap, parties }: Conflict): string {
  const sides = parties.length > 0 ? parties.map(partyText) : overlap.sessions;
  return redact(sides.join(" · ") + (REMARKS[overlap.kind] ?? "")).text;
}

function isCommitted({ side, file }: Party): boolean {
  return !side.uncommitted?.includes(file.path);
}

function commandsFor({ overlap: { resolved, resolver }, parties }: Conflict): string[] {
  if (resolver !== null) {
    // The resolver may have conflicts with several sides, and a copy merges one.
    const other = parties.find(({ names }) => !names.includes(resolver))?.side;
    const partner = redact((other?.kind === "live" ? other.sessions[0]?.name : other?.branch) ?? "").text;
    const command = PLAIN_WORD.test(partner) ? `khala resolve ${partner}` : "khala resolve";
    return PLAIN_WORD.test(resolver) ? [`${command} --as ${resolver}`] : [];
  }
  const branches = parties
    .filter(isCommitted)
    .flatMap(({ side: { kind, branch } }) => (kind !== "main" && branch) || []);
  const merges = branches.map((branch) => redact(branch).text).filter((branch) => PLAIN_WORD.test(branch));
  return resolved ? merges.map((branch) => `khala merge ${branch}`) : ["khala overlaps"];
}

export function conflictView(place: Place, conflict: Conflict): ConflictView {
  const { id, overlap, parties, comparison } = conflict;
  const { path, sessions, resolved, resolver } = overlap;
  const hasCopy = ({ side, names }: Party): boolean => {
    const copy = names.includes(resolver ?? "") ? openCopyIn(place, side.id, side.checkout ?? "") : undefined;
    return parties.every((party) => copy?.contributors.some(({ id }) => id === party.side.id));
  };
  const shown = parties.map(({ side, file }) => [side.tree, file.lines]);
  return {
    id,
    path,
    sessions,
    text: conflictText(conflict),
    resolved,
    resolver,
    isResolving: parties.some(hasCopy),
    uncommitted: parties.flatMap((party) => (isCommitted(party) ? [] : party.names)),
    commands: commandsFor(conflict),
    version: hash(JSON.stringify([shown, resolved, comparison?.resolutions?.latest])),
  };
}
