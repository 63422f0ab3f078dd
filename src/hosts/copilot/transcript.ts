import { homedir } from "node:os";
import { join } from "node:path";
import { receiptsIn } from "../../format/receipt.ts";
import { statOf } from "../../store/files.ts";
import { LineFollower } from "../line-follower.ts";
import { folder } from "./names.ts";

/** The receipts in a session's log of events, which Copilot CLI cuts back when the user rewinds or cancels. */
export function receiptsInTranscript(sessionId: string): string[] | undefined {
  const path = join(folder({ env: process.env, home: homedir() }), "session-state", sessionId, "events.jsonl");
  if (!statOf(path)?.size) return undefined;
  const receipts: string[] = [];
  for (const line of new LineFollower(path).next()) {
    // These record what a hook answered, whether or not the model got it.
    if (!line.startsWith('{"type":"hook.')) receipts.push(...receiptsIn(line));
  }
  return receipts;
}
