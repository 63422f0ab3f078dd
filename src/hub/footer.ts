import { liveClaims } from "../collisions/claims/current.ts";
import { knownOverlaps } from "../collisions/find-overlaps.ts";
import { liveSiblings } from "../sessions/participants.ts";
import type { Session } from "../sessions/session.ts";
import { pathList, shortList } from "../text/lists.ts";
import { inline } from "../text/quote.ts";
import { conflictCounts } from "./overview.ts";

/** The session's name, its live siblings, its conflicts and its claims, on one line for a host's footer. */
export function footerOf(session: Session): string {
  const names = liveSiblings(session).map(({ name }) => inline(name, 80));
  const others = shortList(names, names.length > 5 ? 4 : 5);
  const conflicts = knownOverlaps(session.project).overlaps.filter(
    ({ conflict, sessions }) => conflict && sessions.includes(session.name),
  );
  const claims = liveClaims(session.project).flatMap(({ holder, pattern }) =>
    holder === session.profile.author ? pattern : [],
  );
  const company = others ? `${session.name}, with ${others}` : `${session.name}, alone`;
  return [company, ...conflictCounts(conflicts), ...(claims.length > 0 ? [`claims ${pathList(claims, 1)}`] : [])].join(
    " · ",
  );
}
