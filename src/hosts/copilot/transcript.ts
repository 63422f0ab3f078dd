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

export interface History {
  /** Undefined if there is no log to go by. */
  readonly receipts: string[] | undefined;
  readonly forkedFrom: string | undefined;
  readonly hasAnswer: boolean;
}

export function historyOf(sessionId: string): History {
  let receipts: string[] | undefined;
  let forkedFrom: string | undefined;
  let hasAnswer = false;
  for (const row of rowsOf(sessionId)) {
    receipts ??= [];
    // These record what a hook answered, whether or not the model got it.
    if (!row.startsWith('{"type":"hook.')) receipts.push(...receiptsIn(row));
    // A fork of a fork holds both rows.
    forkedFrom = FORK.exec(row)?.[1] ?? forkedFrom;
    hasAnswer ||= row.startsWith('{"type":"assistant.message"');
  }
  return { receipts, forkedFrom, hasAnswer };
}
