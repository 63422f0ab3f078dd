import { conflictCounts, type ProjectOverview } from "../../hub/overview.ts";
import { widthOf, within } from "./columns.ts";
import type { Status } from "./status-screen.ts";

const COLUMNS = 80;

/** The live sessions, `own` first. Empty when there are none, so that it takes no room where Khala is not in use. */
export function statusLine(
  { sessions, conflicts, syncProblem }: ProjectOverview & Pick<Status, "syncProblem">,
  own: string | undefined,
): string {
  const names = sessions
    .filter(({ presence }) => presence !== "gone")
    .sort((a, b) => Number(b.name === own) - Number(a.name === own))
    .map(({ name, unread }) => `${within(name, 24)}${name === own ? "*" : ""}${unread ? ` (${unread} unread)` : ""}`);
  if (names.length === 0) return "";

  const alarm = conflictCounts(conflicts)
    .map((count) => ` · ${count}`)
    .join("");
  const outage = syncProblem ? " · not in sync" : "";
  const line = (shown: number): string =>
    `Khala: ${names.slice(0, shown).join(", ")}${shown < names.length ? ` +${names.length - shown}` : ""}${alarm}${outage}`;
  let shown = 1;
  while (shown < names.length && widthOf(line(shown + 1)) <= COLUMNS) shown++;
  return line(shown);
}
