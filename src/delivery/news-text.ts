import { authorOf } from "../format/author.ts";
import { type Card, type Correction, cardText, correctionText } from "../insights/card-text.ts";
import type { Note } from "../sessions/inbox.ts";
import { bytesOf, clip, INJECTION_BYTES, Page, WRAPPER_BYTES } from "../text/budget.ts";
import { inline, wrap } from "../text/quote.ts";

export interface NewsParts<T> {
  readonly corrections: readonly Correction[];
  readonly notes: readonly Note[];
  readonly fresh: readonly T[];
  /** Puts the most relevant first. Asked only when not all fit. */
  readonly rank: (insights: readonly T[]) => readonly T[];
  /** Earlier insights that name an error which a command has just printed, and others that bear on this step. */
  readonly onErrors: readonly T[];
  readonly related: readonly T[];
  readonly reminder: string | undefined;
  readonly cardOf: (insight: T) => Card;
  /** What the same injection holds besides. */
  readonly usedBytes: number;
}

export interface NewsText<T> extends Pick<NewsParts<T>, "corrections" | "notes" | "fresh" | "related"> {
  readonly text: string;
}

const NOTE_BYTES = 4000;
const COUNT_LINES_BYTES = 160;

/** Returns the text, and which of the parts are in it. Each is there in full or not at all. */
export function composeNews<T>(parts: NewsParts<T>): NewsText<T> {
  const reminder = parts.reminder ? [parts.reminder] : [];
  const frame = parts.usedBytes + WRAPPER_BYTES + COUNT_LINES_BYTES + bytesOf(reminder);
  const page = new Page(INJECTION_BYTES - frame);
  const texts = new Map<T, string>();
  const textOf = (insight: T): string => {
    if (!texts.has(insight)) texts.set(insight, cardText(parts.cardOf(insight)));
    return texts.get(insight) as string;
  };

  const corrections = page.fill(parts.corrections, correctionText);
  const { notes, advice } = fillNotes(page, parts.notes);

  const heading = "New insights:";
  const allFit = new Page(page.left).fill(parts.fresh, textOf, { heading }).length === parts.fresh.length;
  const isTheirTurn = corrections.length === parts.corrections.length;
  const fresh = isTheirTurn ? page.fill(allFit ? parts.fresh : parts.rank(parts.fresh), textOf, { heading }) : [];
  const related = [
    ...page.fill(parts.onErrors, textOf, { heading: "Earlier insights that name an error in your command's output:" }),
    ...page.fill(parts.related, textOf, { heading: "Earlier insights that bear on your current step:" }),
  ];

  const waiting = parts.corrections.length - corrections.length + parts.fresh.length - fresh.length;
  const unsaid = parts.onErrors.length + parts.related.length - related.length;
  const counts = [
    waiting > 0 && `${waiting} more follow.`,
    unsaid > 0 && `Khala has ${unsaid} more earlier insights on this; look them up by path or words.`,
  ];
  const text = [wrap(page.lines), ...advice, ...counts, ...reminder].filter(Boolean).join("\n");
  return { text, corrections, notes, fresh, related };
}

/** Adds the notes' reports to the page while they fit, and takes the room for their advice, which goes after the quote. */
export function fillNotes(page: Page, due: readonly Note[], reserved = 0): { notes: Note[]; advice: string[] } {
  const advice = new Set<string>();
  const notes = due.filter((note) => {
    const adviceBytes = note.advice && !advice.has(note.advice) ? bytesOf([note.advice]) : 0;
    const keepFree = reserved + adviceBytes;
    const fits = note.context
      ? page.fill([note.context], (text) => clip(text, NOTE_BYTES), { keepFree }).length > 0
      : adviceBytes === 0 || keepFree <= page.left;
    if (!fits) return false;
    page.reserve(adviceBytes);
    if (note.advice) advice.add(note.advice);
    return true;
  });
  return { notes, advice: [...advice] };
}

/** One line for the user, however many insights came. */
export function discoveryNotice(cards: readonly Card["entry"][]): string | undefined {
  const [first, ...others] = cards;
  if (!first) return undefined;
  const summary = inline(first.title, 100);
  const deed = first.retracts.length > 0 ? `withdrew ${summary.replace(/^Withdrawn: /, "")}` : `discovered ${summary}`;
  const authors = [...new Set(others.map((entry) => inline(authorOf(entry), 80)))];
  const from = authors.length > 3 ? `${authors.length} sessions` : authors.join(", ");
  const backlog = others.length > 0 ? ` (and ${others.length} more from ${from})` : "";
  return `Khala: ${inline(authorOf(first), 80)} ${deed}${backlog}`;
}
