import { basename, dirname, join } from "node:path";
import { receiptsIn } from "../../format/receipt.ts";
import { parseObject } from "../../format/records.ts";
import type { Origin } from "../../sessions/origin.ts";
import { namesIn, readRange, statOf } from "../../store/files.ts";
import { LineFollower } from "../line-follower.ts";
import { type Fields, record, text, texts } from "../payload.ts";
import { argumentsOf, optionValue } from "./client-process.ts";
import { LOADED } from "./mod/messages.ts";

// No hook names the conversation that a new one comes from, so Khala goes by the traces that the client leaves.

const NEWEST_TRANSCRIPTS = 30;
const TAIL_BYTES = 16 * 1024;

/** Undefined while the client has yet to write the conversation's transcript. */
export function originOf(payload: Fields, path: string, clientPid: number): Origin | undefined {
  const args = argumentsOf(clientPid);
  const [lead, teammate] = [optionValue(args, "--parent-session-id"), optionValue(args, "--agent-name")];
  if (lead && teammate) return { ids: [lead], teammate };
  const isForked = args.includes("--fork-session");
  if (payload.hook_event_name === LOADED) return isForked ? { ids: [], receipts: texts(payload.receipts) } : undefined;
  if (path === "") return undefined;

  const isFresh = payload.source === "fork";
  const resumed = isForked && isFresh ? optionValue(args, "--resume", "-r") : undefined;
  const named = resumed ? { ids: [basename(resumed, ".jsonl")] } : undefined;
  return movedFrom(text(payload.session_id), dirname(path)) ?? copiedRows(path, isFresh) ?? named;
}

/** A conversation that goes to the background ends its transcript by naming its next id. */
export function successorOf(path: string): { id: string; at: number } | undefined {
  const size = statOf(path)?.size;
  const tail = size ? readRange(path, Math.max(0, size - TAIL_BYTES), size).toString() : "";
  const rows = tail.split("\n").map((line) => record(parseObject(line)));
  // A later message shows that it was resumed since.
  const last = rows.findLast(({ type }) => type === "continued-in" || type === "assistant");
  const id = text(last?.continuedInSessionId);
  return id ? { id, at: Date.parse(text(last?.timestamp)) } : undefined;
}

/** The ids that the conversation had before, latest first. */
function movedFrom(id: string, folder: string): Origin | undefined {
  const files = namesIn(folder).flatMap((name) => {
    const stat = name.endsWith(".jsonl") ? statOf(join(folder, name)) : undefined;
    return stat?.isFile() ? { name, stat } : [];
  });
  const previous = new Map<string, { id: string; at: number }>();
  for (const { name } of files.sort((a, b) => b.stat.mtimeMs - a.stat.mtimeMs).slice(0, NEWEST_TRANSCRIPTS)) {
    const next = successorOf(join(folder, name));
    if (next) previous.set(next.id, { id: basename(name, ".jsonl"), at: next.at });
  }
  const chain = new Set([id]);
  for (const each of chain) chain.add(previous.get(each)?.id ?? each);
  const movedAt = previous.get(id)?.at;
  return movedAt ? { ids: [...chain].slice(1), movedAt } : undefined;
}

/** A fork starts with a copy of its parent's rows, and so with the receipts of what was delivered to that. */
function copiedRows(path: string, isFresh: boolean): Origin | undefined {
  const receipts: string[] = [];
  let lastAnswer: string | undefined;
  let isBriefed = false;
  for (const line of new LineFollower(path).next()) {
    if (line.includes('"role":"assistant"') && line.includes('"type":"assistant"')) lastAnswer = line;
    const held = receiptsIn(line);
    const row = held.length > 0 ? parseObject(line) : undefined;
    const isDelivery = record(row?.attachment).type === "hook_additional_context";
    // A receipt that the user pasted, or that a tool printed, does not make a conversation a fork.
    isBriefed ||= isDelivery;
    if (isDelivery || (isBriefed && row?.type === "user")) receipts.push(...held);
  }
  if (lastAnswer === undefined && receipts.length === 0) return undefined;
  // Later on the parent's id proves nothing, since it may have joined after the fork.
  const parent = isFresh ? text(record(parseObject(lastAnswer ?? "")?.forkedFrom).sessionId) : "";
  return { ids: parent ? [parent] : [], receipts };
}
