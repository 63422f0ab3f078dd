import { participants } from "../sessions/participants.ts";
import type { Session } from "../sessions/session.ts";
import { shortList } from "../text/lists.ts";
import { inline } from "../text/quote.ts";

/** The session's name and its live siblings, on one line for a host's footer. */
export function footerOf(session: Session): string {
  const live = participants(session.project).filter(({ presence }) => presence !== "gone");
  const names = live.flatMap(({ name, profile }) => (profile?.key === session.key ? [] : inline(name, 80)));
  const others = shortList(names, names.length > 5 ? 4 : 5);
  return others ? `${session.name}, with ${others}` : `${session.name}, alone`;
}
