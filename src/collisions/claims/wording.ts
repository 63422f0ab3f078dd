import { pathList } from "../../text/lists.ts";
import { inline, quoted, wrap } from "../../text/quote.ts";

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

export function stopText(paths: readonly string[], claims: readonly Held[]): string {
  return [
    `Khala stopped this edit of ${pathList(paths)} once, because another session is reworking that path.`,
    wrap(claims.slice(0, 5).map(claimText)),
    "If the edit is still needed, make it again and it will go through.",
  ].join("\n");
}
