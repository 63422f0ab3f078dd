import { joinLines } from "../../delivery/delivery.ts";
import { KhalaError } from "../../errors.ts";
import { LIMITS, shorten } from "../../format/limits.ts";
import { redact } from "../../format/secrets.ts";
import { cardText, messageText, titleText } from "../../insights/card-text.ts";
import { cardsFor } from "../../insights/cards.ts";
import { searchInsights, searchStream } from "../../insights/search.ts";
import { Page } from "../../text/budget.ts";
import { wrap } from "../../text/quote.ts";
import type { Reply } from "../events.ts";
import { log, retract, share } from "../writing.ts";
import { firstWord } from "./session.ts";
import { type CommandTarget, done, joinedSession } from "./target.ts";

const PAGE_BYTES = 6000;
const LISTED = 10;
/** `"TITLE" "BODY"`, as in a terminal. */
const TWO_QUOTED = /^(?:"([^"]+)"|'([^']+)')\s+(?:"(.+)"|'(.+)')$/s;
/** A title ends at a line break, a colon or the end of a sentence, but not at "e.g." or inside `code`. */
const TITLE_AND_BODY =
  /^((?:`[^`\n]*`|[^`\n])+?)(?:\s*\n|(?<!\b\p{L}\.\p{L}|\b(?:vs|etc))[.:]\s|(?<=[!?])\s|[。：])\s*(\S.*)$/su;

/** The best matches or, without words, the newest insights. */
export function onSearch({ project, place }: CommandTarget, args: string): Reply {
  const cards = searchInsights(project, { text: unquoted(args), limit: LISTED + 1 }, cardsFor(place));
  if (cards.length === 0) return done(args ? "no insight matches." : "there are no insights yet.");
  const page = new Page(PAGE_BYTES);
  const shown = page.fill(cards.slice(0, LISTED), cardText);
  const more = shown.length < cards.length ? "There are more: `khala search` in a terminal lists them." : undefined;
  const advice = "Khala: the insights that the user asked for, who sees only their titles. Sum them up briefly.";
  return {
    context: joinLines(advice, wrap(page.lines), more),
    notice: joinLines("Khala: insights", ...shown.map((card) => titleText(card)), more),
  };
}

export function onStream({ project }: CommandTarget, args: string): Reply {
  const page = new Page(PAGE_BYTES);
  const entries = searchStream(project, { text: unquoted(args), limit: LISTED });
  page.fill(entries, messageText);
  if (page.lines.length === 0) return done("nothing found in the stream.");
  const advice = "Khala: lines of the stream. The user sees them too, so sum them up in one line.";
  return { context: joinLines(advice, wrap(page.lines)), notice: joinLines("Khala: stream", ...page.lines) };
}

export function onShare(target: CommandTarget, args: string): Reply {
  const session = joinedSession(target);
  if (args === "") throw new KhalaError("bad-input", "Nothing to share. Give `share TITLE: BODY`.");
  const written = share(session, titleAndBody(args));
  return recorded(`insight ${written.entry.id}`, written);
}

export function onLog(target: CommandTarget, args: string): Reply {
  return recorded("the message", log(joinedSession(target), unquoted(args)));
}

export function onRetract(target: CommandTarget, args: string): Reply {
  const [word, reason] = firstWord(args);
  if (reason === "") throw new KhalaError("bad-input", "Give the insight's id and a reason: `retract ID REASON`.");
  const written = retract(joinedSession(target), word.replace(/^\[|\]$/g, ""), unquoted(reason));
  return recorded("the withdrawal", written);
}

/** A single short sentence is both. */
function titleAndBody(args: string): { title: string; body: string } {
  const [, ...quoted] = args.match(TWO_QUOTED) ?? [];
  const text = unquoted(args);
  const [title, body] = quoted.length > 0 ? quoted.filter(Boolean) : (text.match(TITLE_AND_BODY) ?? []).slice(1);
  if (title && body && (quoted.length > 0 || title.length <= LIMITS.title)) return { title, body };
  // Redacted before it is shortened, since half a secret is no longer recognized.
  return { title: shorten(redact(text).text, LIMITS.title), body: text };
}

function recorded(what: string, { redacted }: { readonly redacted: readonly string[] }): Reply {
  return done(
    `recorded ${what}.${redacted.length > 0 ? ` A secret was redacted first (${redacted.join(", ")}).` : ""}`,
  );
}

function unquoted(text: string): string {
  return text.replace(/^"([^"]*)"$|^'([^']*)'$/, "$1$2");
}
