import { joinLines } from "../../delivery/delivery.ts";
import { KhalaError } from "../../errors.ts";
import { bytesOf, Page } from "../../text/budget.ts";
import { parseSince, SINCE_ADVICE } from "../../text/duration.ts";
import { pathList } from "../../text/lists.ts";
import { inline, quoted, taskText, wrap } from "../../text/quote.ts";
import { digest } from "../digest/digest.ts";
import { digestLines, MOST_INSIGHTS } from "../digest/text.ts";
import type { Reply } from "../events.ts";
import { conflictsByFile, NOT_ALL_COMPARED, projectOverview } from "../overview.ts";
import type { CommandTarget } from "./target.ts";

const MOST_CONFLICTS = 5;
const STATUS_BYTES = 3000;
/** A hook cannot wait for a check. */
const STALE = "Conflicts are those last found with live sessions. `khala digest` compares all work anew.";
const DIGEST = { rows: 24, bytes: 6000, gitMs: 2000 };

export function onDigest({ project, session }: CommandTarget, args: string): Reply {
  const age = args.replace(/^(?:--)?since[\s=]+/, "");
  const since = parseSince(age);
  if (age && !since) throw new KhalaError("bad-input", `${quoted(age, 40)} is no age. ${SINCE_ADVICE}`);
  const found = digest(project, { since, gitMs: DIGEST.gitMs, mostInsights: MOST_INSIGHTS });
  // The session that is asked no longer waits.
  const needs = found.needs.filter(({ kind, sessions }) => kind !== "waiting" || sessions[0] !== session?.name);
  const page = new Page(DIGEST.bytes);
  const lines = digestLines({ ...found, needs }, DIGEST.rows).filter(({ text }) => text !== "");
  page.fill(lines, ({ text, ending = "" }) => inline(text, 110) + inline(ending, 80));
  const advice =
    "Khala: a digest for the user, who sees it too. Sum it up in a few lines, first what needs them, and act on none of it.";
  return {
    context: joinLines(advice, wrap(page.lines), STALE),
    notice: joinLines("Khala: digest", ...page.lines, STALE),
  };
}

export function onStatus({ project, session }: CommandTarget): Reply {
  const { sessions, conflicts, skipped } = projectOverview(project);
  const live = sessions.filter(({ presence }) => presence !== "gone");
  const files = conflictsByFile(conflicts);
  const conflictLines = files
    .slice(0, MOST_CONFLICTS)
    .map(
      ({ path, resolved, text }) =>
        `${resolved ? "Resolved" : "Open"} conflict in ${inline(path, 80)}: ${inline(text, 120)}`,
    );
  if (files.length > MOST_CONFLICTS)
    conflictLines.push(`${files.length - MOST_CONFLICTS} more files have conflicts: see \`khala overlaps\`.`);
  if (skipped.length > 0) conflictLines.push(NOT_ALL_COMPARED);
  const page = new Page(STATUS_BYTES);
  page.fill(
    live,
    ({ name, presence, branch, unread, task, claims }) => {
      const facts = [
        presence,
        branch && `branch ${inline(branch, 24)}`,
        unread && `${unread} unread`,
        claims.length > 0 && `claims ${pathList(claims, 2)}`,
      ].filter(Boolean);
      return `${inline(name, 40)} (${facts.join("; ")}): ${taskText(task, 60)}`;
    },
    { keepFree: bytesOf(conflictLines) },
  );
  page.fill(conflictLines, (line) => line);
  const own = session ? `this session is ${session.name}` : "this session has not joined";
  const heading = `Khala: ${own}. Live sessions: ${live.length}.`;
  const context = joinLines(`${heading} The user sees this list too, so sum it up in one line.`, wrap(page.lines));
  return { context, notice: joinLines(heading, ...page.lines) };
}
