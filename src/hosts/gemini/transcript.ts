import { receiptsIn } from "../../format/receipt.ts";
import { parseObject } from "../../format/records.ts";
import { LineFollower } from "../line-follower.ts";
import { record, text, texts } from "../payload.ts";

/** Messages are most of the file, and need no parsing. */
const MESSAGE = /^\{"id":"([^"]+)"/;

/** The receipts in Gemini CLI's transcript: a log of messages, and of changes that take messages out again. */
export function receiptsInTranscript(path: string): string[] | undefined {
  const messages = new Map<string, string[]>();
  let isKnownFormat = false;
  for (const line of new LineFollower(path).next()) {
    const id = MESSAGE.exec(line)?.[1];
    if (id) messages.set(id, receiptsIn(line));
    else applyChange(messages, line);
    isKnownFormat ||= messages.size > 0;
  }
  return isKnownFormat ? [...messages.values()].flat() : undefined;
}

function applyChange(messages: Map<string, string[]>, line: string): void {
  const { $rewindTo, $patch, $set } = parseObject(line) ?? {};
  if (typeof $rewindTo === "string") {
    const ids = [...messages.keys()];
    for (const id of ids.slice(Math.max(0, ids.indexOf($rewindTo)))) messages.delete(id);
  }
  for (const id of texts(record($patch).removeIds)) messages.delete(id);
  const all = record($set).messages;
  if (!Array.isArray(all)) return;
  messages.clear();
  for (const message of all) messages.set(text(record(message).id), receiptsIn(JSON.stringify(message)));
}
