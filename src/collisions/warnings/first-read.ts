import { hash } from "../../format/hash.ts";
import { redact } from "../../format/secrets.ts";
import { activityOf } from "../../sessions/activity.ts";
import { postNote } from "../../sessions/inbox.ts";
import type { Session } from "../../sessions/session.ts";
import { workers } from "../../sessions/workers.ts";
import { inline } from "../../text/quote.ts";
import { answerableFor } from "../edits/editors.ts";
import { who } from "../wording.ts";
import { latestFindings } from "./latest.ts";
import { linesText } from "./wording.ts";

/** A step that reads a whole folder is a survey, and no sign of where the session will write. */
const MOST_LINES = 5;

/** Says once who is changing a file in another checkout, when the session reads it and has not yet edited it. */
export function tellOfReadFiles(session: Session, read: readonly string[]): void {
  const { project, worker } = session;
  const paths = read.filter((path) => !activityOf(session).edits.has(path));
  if (paths.length === 0) return;
  const { sides } = latestFindings(project);
  const elsewhere = sides.filter(({ id, kind }) => kind === "live" && id !== worker.checkoutId);
  const own = sides.find(({ id }) => id === worker.checkoutId)?.files ?? [];
  const changed = elsewhere.flatMap((side) =>
    paths.flatMap((path) => (side.files.includes(path) && !own.includes(path) ? { side, path } : [])),
  );
  if (changed.length === 0) return;
  const live = workers(project);
  for (const { side, path } of changed.slice(0, MOST_LINES)) {
    const lines = side.regions?.find(([file]) => file === path)?.[1] ?? [];
    const where = lines.length > 0 ? `${linesText(lines)} of ${inline(path, 120)}` : inline(path, 120);
    for (const other of answerableFor(project, live, side.id, path).slice(0, 1)) {
      const named = who({ ...other, branch: side.branch && redact(side.branch).text });
      postNote(session, {
        key: hash(`read ${other.author} ${path}`),
        context: `${named} is changing ${where} in another worktree.`,
      });
    }
  }
}
