import { cardText } from "../insights/card-text.ts";
import { cardsFor } from "../insights/cards.ts";
import { InsightDoc } from "../insights/catalog.ts";
import { findInsight } from "../insights/lookup.ts";
import type { Feature } from "../sessions/feature.ts";
import { postNote } from "../sessions/inbox.ts";
import { recordLookedUp } from "./reader.ts";

// A subagent's shell has its parent's session id, so `khala share` there counts as the parent's own, and is no news to
// it. Only the hook after that command knows who ran it.

const SHARES = /\bkhala\b.*\bshare\b/s;
const RECORDED = /(?<=Recorded insight |^\{"id":")\w+/gm;

export const shellShares: Feature = {
  job: "pass a subagent's insight on to its parent",

  onStep(session, { commands }) {
    const { parent, project } = session;
    if (!parent) return;
    const ids = commands.flatMap(({ line, output }) => (SHARES.test(line) && output?.match(RECORDED)) || []);
    for (const id of ids) {
      const found = findInsight(project, id);
      if (!found || found.endedBy || !parent.wroteItself(found.entry)) continue;
      recordLookedUp(session, [found.entry]);
      const card = cardsFor(parent.place)(new InsightDoc(found.entry));
      postNote(parent, { key: `shared ${id}`, context: `Shared by a subagent of yours:\n${cardText(card)}` });
    }
  },
};
