import { recordLookedUp } from "../delivery/reader.ts";
import { cardText, messageText } from "../insights/card-text.ts";
import { cardsFor } from "../insights/cards.ts";
import { searchInsights, searchStream } from "../insights/search.ts";
import { givenPath } from "../store/paths.ts";
import { Page } from "../text/budget.ts";
import { DAY_MS } from "../text/duration.ts";
import { wrap } from "../text/quote.ts";
import { COUNT, FLAG, TEXT } from "./arguments.ts";
import { defineTool } from "./tool.ts";

/** Leaves room for news in the same answer. */
const PAGE_BYTES = 6000;
const STREAM_BYTES = 600;
const BEST_MATCHES = 8;
const LISTED = 60;

const ARGUMENTS = { query: TEXT, path: TEXT, session: TEXT, days: COUNT, stream: FLAG, offset: COUNT };

export const recallTool = defineTool(ARGUMENTS, {
  name: "recall",
  description: "Search insights.",
  isReadOnly: true,
  run(session, input, cwd) {
    const { project, place } = session;
    const { query: text, path, days } = input;
    const offset = Math.floor(input.offset ?? 0);
    const count = text ? BEST_MATCHES : LISTED;
    const query = {
      text,
      session: input.session,
      path: path && givenPath(place, cwd, path),
      since: days ? new Date(Date.now() - days * DAY_MS) : undefined,
      limit: offset + count + 1,
    };
    const cards = searchInsights(project, query, cardsFor(place)).slice(offset);
    const messages = input.stream ? searchStream(project, { ...query, limit: count }) : [];

    const page = new Page(PAGE_BYTES);
    const keepFree = messages.length > 0 && offset === 0 ? STREAM_BYTES : 0;
    const shown = page.fill(cards.slice(0, count), cardText, { keepFree });
    if (keepFree > 0) page.fill(messages, messageText, { heading: "Stream:" });

    recordLookedUp(
      session,
      shown.map(({ entry }) => entry),
    );
    const more = shown.length < cards.length ? `\nFor more, call again with offset ${offset + shown.length}.` : "";
    return (wrap(page.lines) || "Nothing found.") + more;
  },
});
