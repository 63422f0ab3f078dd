import { rosterOf } from "../sessions/roster.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import { pathList } from "../text/lists.ts";
import { liveClaims } from "./claims/current.ts";
import { heardConflicts } from "./warnings/heard.ts";

/** Short facts about each live session for a briefing, by its `author`. */
export function collisionDetails(project: Project): Map<string, string[]> {
  const details = new Map<string, string[]>();
  const add = (author: string, label: string, paths: string[]): void => {
    if (paths.length > 0) details.set(author, [...(details.get(author) ?? []), `${label} ${pathList(paths)}`]);
  };
  // A briefing is of use without them.
  tryOrLog(project.place, "list the claims and conflicts", () => {
    const claims = liveClaims(project);
    for (const holder of new Set(claims.map((claim) => claim.holder))) {
      add(
        holder,
        "claims",
        claims.flatMap((claim) => (claim.holder === holder ? claim.pattern : [])),
      );
    }
    const live = rosterOf(project).live();
    for (const member of live) {
      const session = sessionOf(project, member);
      for (const { author, name } of live) {
        add(member.author, `conflicts with ${name} in`, heardConflicts(session, author));
      }
    }
  });
  return details;
}
