import { homedir } from "node:os";
import { join } from "node:path";
import { receiptsIn } from "../../format/receipt.ts";
import { LineFollower } from "../line-follower.ts";
import { folder } from "./names.ts";

/** The row that a fork starts with names the two sessions, the earlier one first. */
const FORK = /^\{"type":"session\.info".{0,300}"infoType":"fork","message":"Forked from .*?\(([\da-f-]{36})\) as /;

/** A session's log of events, which Copilot CLI cuts back when the user rewinds or cancels. */
function rowsOf(sessionId: string): Iterable<string> {
  const home = folder({ env: process.env, home: homedir() });
  return new LineFollower(join(home, "session-state", sessionId, "events.jsonl")).next();
}

export function receiptsInTranscript(sessionId: string): string[] | undefined {
  let receipts: string[] | undefined;
  for (const row of rowsOf(sessionId)) {
    receipts ??= [];
    // These record what a hook answered, whether or not the model got it.
    if (!row.startsWith('{"type":"hook.')) receipts.push(...receiptsIn(row));
  }
  return receipts;
}

export function forkedFrom(sessionId: string): string | undefined {
  let parent: string | undefined;
  // A fork of a fork holds both rows.
  for (const row of rowsOf(sessionId)) parent = FORK.exec(row)?.[1] ?? parent;
  return parent;
}
