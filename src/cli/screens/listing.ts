import { existsSync } from "node:fs";
import { harmless, oneLine } from "../../format/harmless.ts";
import type { UnreadableLine } from "../../insights/read.ts";
import type { Insight, Message } from "../../insights/views.ts";
import { rewriteFlag } from "../../recovery/backup.ts";
import { reportVanished } from "../../recovery/vanished-notice.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Project } from "../../store/project.ts";
import { ago } from "../../text/age.ts";
import { color, warn } from "../output.ts";

const MOST_WARNINGS = 10;

export function insightLines(insight: Insight): string {
  const { id, session, title, body, at, branch, paths, endedBy, lapsed, marks } = insight;
  const facts = [at && ago(Date.parse(at)), branch && `on ${branch}`, paths?.join(", ")].filter(Boolean).join(" · ");
  const end = endedBy ? `see ${endedBy}` : lapsed && "lapsed";
  const fate = end ? color.yellow(` (no longer holds: ${end})`) : "";
  return [
    `${color.dim(id)} ${color.cyan(oneLine(session))} ${color.bold(oneLine(title))}${fate}`,
    body && harmless(body).replace(/^/gm, "  "),
    facts && color.dim(`  ${oneLine(facts)}`),
    marks?.length && color.yellow(`  ${oneLine(marks.join("; "))}`),
  ]
    .filter(Boolean)
    .join("\n");
}

export function messageLine({ t, s, m, machine }: Message): string {
  const author = typeof machine === "string" ? `${s}@${machine}` : s;
  return `${color.dim(oneLine(t).replace(/(?<=\d)T/, " "))} ${color.cyan(oneLine(author))} ${oneLine(m)}`;
}

export function warnOfUnreadable(unreadable: readonly UnreadableLine[]): void {
  for (const { file, line, reason } of unreadable.slice(0, MOST_WARNINGS))
    warn(`${file}, line ${line} is unreadable: ${reason}`);
  if (unreadable.length > MOST_WARNINGS) warn(`${unreadable.length} lines are unreadable in all. --json lists them.`);
}

/** With a live session, that one tells. */
export function warnOfVanished(project: Project): void {
  if (existsSync(rewriteFlag(project.place)) && rosterOf(project).live().length === 0) reportVanished(project, warn);
}
