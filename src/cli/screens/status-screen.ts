import type { Overlap } from "../../collisions/find-overlaps.ts";
import { counted } from "../../format/words.ts";
import { conflictsByFile, NOT_ALL_COMPARED, type ProjectOverview, type SessionOverview } from "../../hub/overview.ts";
import type { Insight } from "../../insights/views.ts";
import { ago } from "../../text/age.ts";
import { color } from "../output.ts";
import { cell, widest, widthOf, within } from "./columns.ts";

export interface Status extends ProjectOverview {
  /** The latest, newest first. */
  readonly insights: readonly Insight[];
  /** Null in a large store, which is not read whole for this. */
  readonly insightCount: number | null;
  /** Why this clone is out of touch with the other machines. */
  readonly syncProblem?: string | null;
}

const MOST_GONE = 3;
const MOST_CONFLICTS = 5;
const NARROWEST = 60;
const DOTS = { active: color.green("●"), idle: color.yellow("○"), gone: color.dim("·") };

const BEGINNING = `No session has joined here yet.

  khala install    sets up your agents, once
  /khala NAME      joins, typed in an agent session
  khala --help     lists the commands`;

function presenceOf({ presence, lastSeen }: SessionOverview): string {
  return presence === "active" ? presence : `${presence}, ${ago(Date.parse(lastSeen))}`;
}

function sessionLines(all: readonly SessionOverview[], columns: number): string[] {
  if (all.length === 0) return [color.dim("No session is live. Type /khala NAME in an agent session to join.")];
  const gone = all.filter(({ presence }) => presence === "gone").sort((a, b) => b.lastSeen.localeCompare(a.lastSeen));
  const sessions = [...all.filter(({ presence }) => presence !== "gone"), ...gone.slice(0, MOST_GONE)];

  const hosts = widest(["HOST", ...sessions.map(({ host }) => host)], 8);
  const presences = widest(["PRESENCE", ...sessions.map(presenceOf)], 20);
  const room = columns - hosts - presences - "* UNREAD".length - 4 * 2;
  const branchTexts = ["BRANCH", ...sessions.map(({ branch }) => branch ?? "")];
  const names = widest(["SESSION", ...sessions.map(({ name }) => name)], room - widest(branchTexts, room >> 1));
  const branches = widest(branchTexts, room - names);
  const row = (host: string, branch: string, presence: string): string =>
    `  ${cell(host, hosts)}  ${cell(branch, branches)}  ${cell(presence, presences)}  `;

  return [
    color.dim(`  ${cell("SESSION", names)}${row("HOST", "BRANCH", "PRESENCE")}UNREAD`),
    ...sessions.flatMap((session) => {
      const { name, host, branch, presence, unread, task, claims, changing = [] } = session;
      const paint = presence === "gone" ? color.dim : (text: string): string => text;
      const count = (unread ? color.yellow : color.dim)(`${unread ?? "-"}`.padStart("UNREAD".length));
      const facts = `${color.bold(color.cyan(cell(name, names)))}${row(host, branch ?? "-", presenceOf(session))}`;
      return [
        `${DOTS[presence]} ${paint(facts)}${count}`,
        ...(task === "" ? [] : [paint(`    ${within(task, columns - 4)}`)]),
        ...(claims.length > 0 ? [color.magenta(`    ${within(`claims ${claims.join(", ")}`, columns - 4)}`)] : []),
        ...(changing.length > 0 ? [color.dim(`    ${within(`changing ${changing.join(", ")}`, columns - 4)}`)] : []),
      ];
    }),
    ...(gone.length > MOST_GONE ? [color.dim(`  and ${gone.length - MOST_GONE} more gone`)] : []),
  ];
}

function conflictLines(conflicts: readonly Overlap[], columns: number): string[] {
  const files = conflictsByFile(conflicts);
  const more = files.length - MOST_CONFLICTS;
  const isOpen = files.some(({ resolved }) => !resolved);
  return [
    color.bold(isOpen ? color.red("Conflicts") : "Conflicts"),
    ...files
      .slice(0, MOST_CONFLICTS)
      .flatMap(({ path, resolved, text }) => [
        `${resolved ? color.green("✓") : color.red("▲")} ${within(path, columns - 2)}`,
        `    ${within(text, columns - 4)}`,
      ]),
    ...(more > 0 ? [color.dim(`  and ${more} more: see khala overlaps`)] : []),
  ];
}

function insightLines(insights: readonly Insight[], columns: number): string[] {
  const names = widest(
    insights.map(({ session }) => session),
    14,
  );
  const ages = insights.map(({ at }) => (at ? ago(Date.parse(at)) : ""));
  const ids = widest(
    insights.map(({ id }) => id),
    12,
  );
  const titles = widest(
    insights.map(({ title }) => title),
    columns - ids - names - Math.max(...ages.map(widthOf)) - 8,
  );
  return [
    color.bold("Latest insights"),
    ...insights.map(({ id, session, title }, index) =>
      `  ${color.dim(cell(id, ids))}  ${color.cyan(cell(session, names))}  ${cell(title, titles)}  ${color.dim(ages[index] ?? "")}`.trimEnd(),
    ),
  ];
}

/** Those of writers that have no row among the sessions. */
function otherClaimLines({ sessions, claims }: ProjectOverview, columns: number): string[] {
  const others = claims.filter(({ session }) => !sessions.some((own) => own.name === session && own.claims.length > 0));
  return [...new Set(others.map(({ session }) => session))].map((name) => {
    const patterns = others.flatMap(({ session, pattern }) => (session === name ? pattern : []));
    return color.magenta(`  ${within(`${name} claims ${patterns.join(", ")}`, columns - 2)}`);
  });
}

export function statusScreen(status: Status, room: number): string {
  const { project, sessions, claims, conflicts, insights, insightCount } = status;
  if (sessions.length + claims.length + insights.length === 0 && !status.syncProblem) return BEGINNING;
  const columns = Math.max(room, NARROWEST);
  const live = sessions.filter(({ presence }) => presence !== "gone").length;
  const counts = ` · ${counted(live, "live session")}${insightCount === null ? "" : ` · ${counted(insightCount, "insight")}`}`;
  return [
    [color.bold(within(project, columns - counts.length)) + color.dim(counts)],
    status.syncProblem && [`${color.bold(color.red("Not in sync."))} ${status.syncProblem}`],
    [...sessionLines(sessions, columns), ...otherClaimLines(status, columns)],
    conflicts.length > 0 && conflictLines(conflicts, columns),
    status.skipped.length > 0 && [color.yellow(NOT_ALL_COMPARED)],
    insights.length > 0 && insightLines(insights, columns),
  ]
    .flatMap((lines) => (lines ? lines.join("\n") : []))
    .join("\n\n");
}
