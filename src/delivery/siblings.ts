import { collisionDetails } from "../collisions/session-facts.ts";
import { liveSiblings } from "../sessions/participants.ts";
import type { Session } from "../sessions/session.ts";
import type { Sibling } from "./briefing-text.ts";

export function siblingsOf(session: Session): Sibling[] {
  const details = collisionDetails(session.project);
  return liveSiblings(session).map(({ name, presence, branch, task, author, paths = [] }) => {
    const changing = paths.length > 0 ? [`changing ${paths.slice(0, 5).join(", ")}`] : [];
    return { name, presence, branch, task, details: [...(details.get(author) ?? []), ...changing] };
  });
}
