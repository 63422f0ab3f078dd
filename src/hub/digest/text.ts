import { localTime } from "../../format/time.ts";
import { counted } from "../../format/words.ts";
import { ago } from "../../text/age.ts";
import { shortList } from "../../text/lists.ts";
import type { Digest } from "./digest.ts";
import type { Need } from "./needs.ts";
import type { SessionDigest } from "./sessions.ts";

/** Sessions' words are in it as they are, so whoever shows it makes it harmless and cuts it to width. */
export interface DigestLine {
  readonly role: "heading" | "need" | "session" | "detail" | "aside";
  readonly text: string;
  /** Stays in view when the text is cut. */
  readonly ending?: string | undefined;
}

export const MOST_INSIGHTS = 3;
/** From everything about each session to a line for each. */
const LEVELS = ["full", "brief", "line"] as const;

/** At most `rows` lines. The more sessions there are, the less is said of each. */
export function digestLines({ since, needs, sessions }: Digest, rows: number): DigestLine[] {
  const from = localTime(new Date(since)).slice(0, 16).replace("T", " ");
  const head: DigestLine[] = [
    { role: "heading", text: needs.length > 0 ? "Needs you now" : "Nothing needs you now." },
    ...cut(needs.map(needLine), Math.floor(rows / 3), (count) => `  and ${count} more: see khala digest --json`),
    { role: "aside", text: "" },
    {
      role: "heading",
      text: sessions.length > 0 ? `${counted(sessions.length, "session")} since ${from}` : `No session since ${from}.`,
    },
  ];
  const told = sessions.filter(hasNews);
  const quiet = sessions.filter((session) => !hasNews(session)).map(({ name }) => name);
  const foot: DigestLine[] =
    quiet.length > 0 ? [{ role: "aside", text: `Nothing to report: ${shortList(quiet, 6)}` }] : [];
  const room = rows - head.length - foot.length;
  const versions = LEVELS.map((level) => told.flatMap((session) => sessionLines(session, level)));
  const body = versions.find((lines) => lines.length <= room) ?? versions.at(-1) ?? [];
  return [...head, ...cut(body, room, (count) => `and ${count} more: see khala digest --json`), ...foot];
}

function cut(lines: readonly DigestLine[], most: number, more: (count: number) => string): DigestLine[] {
  if (lines.length <= most) return [...lines];
  return [...lines.slice(0, most - 1), { role: "aside", text: more(lines.length - most + 1) }];
}

function needLine({ text, command }: Need): DigestLine {
  return { role: "need", text: `  ${text}`, ending: command ? ` (${command})` : undefined };
}

export function hasNews({ task, files, lastMessage, insights }: SessionDigest): boolean {
  return task !== null || lastMessage !== null || files.length + insights.length > 0;
}

function sessionLines(session: SessionDigest, level: (typeof LEVELS)[number]): DigestLine[] {
  const { name, task, files, lastMessage, insights, insightCount } = session;
  const text = task || lastMessage ? `${name}: ${task ?? lastMessage}` : name;
  const work = workText(session);
  if (level === "line") {
    const facts = [work, insightCount > 0 && counted(insightCount, "insight")].filter(Boolean).join(", ");
    return [{ role: "session", text, ending: facts ? ` · ${facts}` : undefined }];
  }
  const shown = insights.slice(level === "full" ? -MOST_INSIGHTS : -1);
  const more = insightCount - shown.length;
  const detail = (text: string, ending?: string): DigestLine => ({ role: "detail", text: `  ${text}`, ending });
  return [
    { role: "session", text, ending: ` · ${presenceText(session)}` },
    ...(work ? [detail(files.length > 0 ? `${work}: ${shortList(files, 3)}` : work)] : []),
    ...(level === "full" && task && lastMessage ? [detail(`said: ${lastMessage}`)] : []),
    ...shown.map(({ id, title }, index) =>
      detail(`insight ${id}: ${title}`, more > 0 && index === shown.length - 1 ? ` (and ${more} more)` : undefined),
    ),
  ];
}

export function presenceText({ presence, isWaiting, lastSeen }: SessionDigest): string {
  const state = isWaiting ? "waiting" : presence === "gone" ? "ended" : presence;
  return state === "active" ? state : [state, ago(Date.parse(lastSeen))].filter(Boolean).join(", ");
}

export function workText({ state, files, branch, landedIn }: SessionDigest): string {
  const count = counted(files.length, "file");
  const where = branch ? ` on ${branch}` : "";
  return {
    none: "no changes",
    uncommitted: `${count}${where}, not all committed`,
    committed: `${count}${where}, not landed`,
    landed: `${count} landed in ${landedIn}`,
    abandoned: `${count}${where}, abandoned`,
    unchecked: "its work was not looked at",
    unknown: files.length > 0 ? `${count}${where}` : "",
  }[state];
}
