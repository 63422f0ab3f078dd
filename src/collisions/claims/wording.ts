import type { Note } from "../../sessions/inbox.ts";
import { pathList } from "../../text/lists.ts";
import { inline, quoted, wrap } from "../../text/quote.ts";
import { type Other, who } from "../wording.ts";

interface Held {
  readonly session: string;
  readonly pattern: string;
  readonly reason: string;
  readonly until: string;
}

export function timeLeft(until: string): string {
  const minutes = Math.max(1, Math.round((Date.parse(until) - Date.now()) / 60_000));
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}

export function claimText({ session, pattern, reason, until }: Held): string {
  const why = reason ? `: ${quoted(reason)}` : "";
  return `${inline(session, 80)} has claimed ${inline(pattern, 120)} for another ${timeLeft(until)}${why}.`;
}

export function stopText(paths: readonly string[], claims: readonly (Held & { holder: Other | undefined })[]): string {
  const shown = claims.slice(0, 5);
  const holders = new Set(shown.flatMap(({ holder }) => (holder ? `The holder is ${who(holder)}.` : [])));
  return [
    `Khala stopped this edit of ${pathList(paths)}, because another session is reworking that path. An edit now is likely to conflict with its work, or be undone by it.`,
    wrap([...shown.map(claimText), ...holders]),
    "Instead, do the parts of your task that lie outside the claim. Then tell the user what is left, and who holds it. The `changes` tool shows the holder's work so far.",
    "Going on is right only if the user told you to change this file despite the other session, or if you cannot work without a small edit that the rework does not touch. Then repeat the edit, and the holder will be told.",
  ].join("\n");
}

export function editedInsideWords(editor: string, paths: readonly string[]): Omit<Note, "key"> {
  const [name, files] = [inline(editor, 80), pathList(paths, 8)];
  return {
    context: `${name} edited ${files}, inside your claim.`,
    advice: `See ${name}'s edit with the \`changes\` tool before you go on in those files, and keep it working.`,
    notice: `Khala: ${name} edited ${pathList(paths)}, inside this session's claim`,
  };
}

export function landedText(patterns: readonly string[]): string {
  return `Your claim on ${pathList(patterns)} has ended, since your work there has landed. Claim it again if more is to come.`;
}
