import { harmless, oneLine } from "../../format/harmless.ts";
import { localTime } from "../../format/time.ts";
import type { FeedEvent } from "../../insights/feed.ts";
import { color } from "../output.ts";
import { cell, widthOf } from "./columns.ts";

const NAME_COLUMNS = 10;
const PAINTS = [color.cyan, color.green, color.magenta, color.yellow, color.blue];
const paints = new Map<string, (text: string) => string>();

/** The time of day, or the date for an earlier day. */
function when(at: string | null): string {
  const [day = "", time = ""] = at ? localTime(new Date(at)).split("T") : [];
  return (day === localTime(new Date()).slice(0, 10) ? time.slice(0, 8) : day).padStart(10);
}

function words(event: FeedEvent): string {
  if (event.event === "insight") {
    const replaced = event.replaces ? `, replaces ${event.replaces.join(", ")}` : "";
    const body = event.body && `\n${harmless(event.body).replace(/^/gm, " ".repeat(NAME_COLUMNS + 15))}`;
    return `◆ ${color.bold(oneLine(event.title))} ${color.dim(`(${event.id}${replaced})`)}${body}`;
  }
  const text = oneLine(event.m);
  if (event.kind === "claim" || event.kind === "release") return `  ${color.magenta(text)}`;
  return `  ${["join", "resume", "leave"].includes(`${event.kind}`) ? color.dim(text) : text}`;
}

export function feedLines(event: FeedEvent): string {
  const name = oneLine(event.session);
  const paint = paints.get(name) ?? PAINTS[paints.size % PAINTS.length] ?? color.cyan;
  paints.set(name, paint);
  return `${color.dim(when(event.at))}  ${paint(cell(name, Math.max(NAME_COLUMNS, widthOf(name))))} ${words(event)}`;
}
