import type { StreamEntry } from "../format/entries.ts";
import { type Card, type Correction, cardText, correctionText, messageText, titleText } from "../insights/card-text.ts";
import type { Note } from "../sessions/inbox.ts";
import type { Channel } from "../sessions/session.ts";
import { bytesOf, INJECTION_BYTES, Page, WRAPPER_BYTES } from "../text/budget.ts";
import { inline, taskText, wrap } from "../text/quote.ts";
import { fillNotes } from "./news-text.ts";
import { rules, sharingPhrases } from "./rules.ts";

export interface Sibling {
  readonly name: string;
  readonly presence: string;
  readonly branch: string | null;
  readonly task: string;
  /** Further short facts, such as its claims. */
  readonly details: readonly string[];
}

export interface BriefingParts<T> {
  readonly name: string;
  readonly channel: Channel;
  readonly occasion: "join" | "auto-join" | "refresh" | "subagent";
  /** Khala's own words, put first. */
  readonly remark: string;
  /** Says that insights.md has text which is no entry. */
  readonly strayText?: string | undefined;
  /** What the same injection holds besides. */
  readonly usedBytes: number;
  readonly siblings: readonly Sibling[];
  readonly stream: readonly StreamEntry[];
  readonly corrections: readonly Correction[];
  readonly notes: readonly Note[];
  /** The best candidates, best first, out of `total` current insights. */
  readonly insights: readonly T[];
  readonly total: number;
  /** Others are left out because the agent has them as instructions. */
  readonly hasPromoted?: boolean;
  readonly bytesOf: (insight: T) => number;
  readonly cardOf: (insight: T) => Card;
}

export interface BriefingText<T> {
  readonly text: string;
  readonly corrections: readonly Correction[];
  readonly notes: readonly Note[];
  readonly full: readonly T[];
  readonly titled: readonly T[];
}

const SUBAGENT_BYTES = 2000;
/** No briefing has room for more insights than this. */
export const MOST_INSIGHTS = 200;
const SHARE_FOR_TITLES = 0.45;
const MOST_SHARE_FOR_ONE = 0.75;

export function composeBriefing<T>(parts: BriefingParts<T>): BriefingText<T> {
  const { name, channel, occasion, insights, total } = parts;
  const isShort = occasion === "subagent";
  const before = [parts.remark, opening(parts), parts.strayText ?? ""];
  const after = isShort ? [] : [rules(channel, name, occasion !== "auto-join")];
  const leftOut = (count: number): string =>
    `${count > 0 ? `${count} more insights are left out` : "Some are given by title only"}. ${sharingPhrases(channel, name).page}.`;
  const frame = bytesOf([...before, ...after, leftOut(total)]) + WRAPPER_BYTES;
  const page = new Page((isShort ? SUBAGENT_BYTES : INJECTION_BYTES - parts.usedBytes) - frame);

  const corrections = page.fill(parts.corrections, correctionText, { keepFree: isShort ? 0 : 1000 });
  const { notes, advice } = fillNotes(page, parts.notes, page.left / 2);
  const siblings = siblingLines(parts.siblings, Math.min(page.left, isShort ? 300 : 1200));
  const stream = isShort ? [] : streamLines(parts.stream, Math.min(page.left - bytesOf(siblings), 700));
  const keepFree = bytesOf([...siblings, ...stream]);

  const cards = new Map<T, Card>();
  const cardOf = (insight: T): Card => {
    const card = cards.get(insight) ?? parts.cardOf(insight);
    cards.set(insight, card);
    return card;
  };
  const inFull = (target: Page, candidates: readonly T[], reserved: number): T[] =>
    target.fill(candidates, (insight) => cardText(cardOf(insight)), { heading: "Insights:", keepFree: reserved });
  const allFit = total === insights.length && inFull(new Page(page.left), insights, keepFree).length === total;
  const room = (page.left - keepFree) * (allFit ? 1 : 1 - SHARE_FOR_TITLES);
  // One long insight by hand must not keep all others from being shown in full.
  const fitting = insights.filter((insight) => allFit || parts.bytesOf(insight) < room * MOST_SHARE_FOR_ONE);
  const full = inFull(page, fitting, page.left - room);
  const others = insights.filter((insight) => !full.includes(insight));
  const titled = page.fill(others, (insight) => titleText(cardOf(insight)), {
    heading: "More insights, titles only:",
    keepFree,
  });

  const omitted = total - full.length - titled.length;
  const paging = full.length < total ? [leftOut(omitted)] : [];
  const reports = wrap([...page.lines, ...siblings, ...stream]);
  const text = [...before, reports, ...advice, ...paging, ...after].filter(Boolean).join("\n");
  return { text, corrections, notes, full, titled };
}

function opening<T>({ name, occasion, total, hasPromoted }: BriefingParts<T>): string {
  const identity = `Khala shares what this project's agent sessions learn. This session is "${name}".`;
  if (occasion === "subagent")
    return `${identity} Report findings that other sessions need with Khala's \`share\` tool.`;
  if (occasion === "auto-join")
    return `${identity} This is background: answer the user just as you would without it, and do not mention it. A question or a small job needs no call to Khala.`;
  if (occasion === "refresh") return `${identity} This is a fresh briefing.`;
  const none = `say that there are no insights ${hasPromoted ? "beyond the project's instructions" : "yet"}`;
  const summary = total === 0 ? none : "summarize the insights below in a few lines";
  return `${identity} Confirm that name to the user, and ${summary}.`;
}

export function siblingLines(siblings: readonly Sibling[], bytes: number): string[] {
  const page = new Page(bytes);
  const describe = ({ name, presence, branch, task, details }: Sibling): string => {
    const facts = [presence, ...(branch ? [`branch ${branch}`] : []), ...details].map((fact) => inline(fact, 100));
    return `${inline(name, 80)} (${facts.join("; ")}): ${taskText(task, 120)}`;
  };
  const listed = page.fill(siblings, describe, { heading: "Live sessions and their tasks:", keepFree: 40 });
  page.fill(
    listed.length < siblings.length ? [siblings.length - listed.length] : [],
    (count) => `${count} more live sessions.`,
  );
  return page.lines;
}

function streamLines(stream: readonly StreamEntry[], bytes: number): string[] {
  const page = new Page(bytes);
  page.fill(stream.toReversed(), messageText, { heading: "Recent stream, newest first:" });
  return page.lines;
}
