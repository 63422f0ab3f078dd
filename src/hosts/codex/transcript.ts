import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { receiptsIn } from "../../format/receipt.ts";
import { parseObject } from "../../format/records.ts";
import { LineFollower } from "../line-follower.ts";
import { type Fields, record, text } from "../payload.ts";

/** A row's type is among its first keys, and most rows need no parsing. */
const ROW_TYPE = /^\{[^{]{0,200}"type":"(\w+)"/;

/** The receipts in Codex's transcript, as far as the byte `end`. */
export function receiptsInTranscript(path: string, end = Infinity): string[] | undefined {
  let receipts: string[] | undefined;
  let offset = 0;
  for (const line of new LineFollower(path).next()) {
    if (offset >= end) break;
    offset += Buffer.byteLength(line) + 1;
    const type = ROW_TYPE.exec(line)?.[1];
    // Other rows show what a tool returned to a script, which the script may not have passed on to the model.
    if (type === "response_item") receipts?.push(...receiptsIn(line));
    if (type === "session_meta") receipts ??= receiptsBefore(path, record(parseObject(line)?.payload));
  }
  return receipts;
}

/** A rewind starts a new file, which names the part of an earlier one that it goes on from. */
function receiptsBefore(path: string, meta: Fields): string[] | undefined {
  const { thread_id: id, end_byte_offset: end } = record(meta.history_base);
  if (!text(id)) return [];
  // Transcripts are filed by year, month and day.
  const sessions = resolve(path, "../../../..");
  const files = readdirSync(sessions, { recursive: true, encoding: "utf8" }).map((name) => join(sessions, name));
  const base = files.find((file) => file !== path && file.endsWith(`${id}.jsonl`));
  return base ? receiptsInTranscript(base, Number(end)) : undefined;
}

/** The thread that this one was forked from. Older versions fork for a rewind too. */
export function forkedFrom(path: string): string | undefined {
  const [first = ""] = new LineFollower(path).next();
  return text(record(parseObject(first)?.payload).forked_from_id) || undefined;
}
