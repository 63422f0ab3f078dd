import type { Transcript } from "../../delivery/receipts.ts";
import { receiptsIn } from "../../format/receipt.ts";
import { parseObject } from "../../format/records.ts";
import { LineFollower } from "../line-follower.ts";
import { type Fields, record, text } from "../payload.ts";

/**
 * Claude Code's transcript, which it writes a moment after the fact. A rewind leaves no row of its own: the next
 * prompt merely names an earlier row as its parent. Rows are counted in the order of the file.
 */
export class ClaudeTranscript implements Transcript {
  readonly #lines: LineFollower;
  readonly #rows = new Map<string, number>();
  /** The row of each receipt, and of each prompt and tool result by its id. */
  readonly #receipts = new Map<string, number>();
  readonly #anchors = new Map<string, number>();
  readonly #rewound = new Set<string>();
  /** Where the model's latest message starts. It was sent every row before that. */
  #answer = { id: "", row: -1 };
  /** Older releases keep no hook's answer, and there a missing receipt proves nothing. */
  #keepsHookAnswers = false;

  constructor(path: string) {
    this.#lines = new LineFollower(path);
  }

  refresh(): void {
    for (const line of this.#lines.next()) {
      const row = parseObject(line);
      if (typeof row?.uuid === "string" && !this.#rows.has(row.uuid)) this.#add(row.uuid, row, line);
    }
  }

  holds(receipt: string, anchor = ""): boolean | undefined {
    if (this.#rewound.has(receipt)) return false;
    const isAnswered = (row: number | undefined): boolean => row !== undefined && row < this.#answer.row;
    if (this.#receipts.has(receipt)) return isAnswered(this.#receipts.get(receipt)) || undefined;
    return this.#keepsHookAnswers && isAnswered(this.#anchors.get(anchor)) ? false : undefined;
  }

  #add(uuid: string, fields: Fields, line: string): void {
    const row = this.#rows.size;
    this.#rows.set(uuid, row);
    const { id, content } = record(fields.message);
    const attachment = text(record(fields.attachment).type);
    if (fields.type === "assistant" && id !== this.#answer.id) this.#answer = { id: text(id), row };
    if (fields.type === "user") {
      const results = [content].flat().flatMap((block) => text(record(block).tool_use_id) || []);
      if (results.length === 0) this.#rewindTo(fields.parentUuid);
      for (const anchor of [text(fields.promptId), ...results]) {
        if (anchor && !this.#anchors.has(anchor)) this.#anchors.set(anchor, row);
      }
    }
    this.#keepsHookAnswers ||= attachment === "hook_additional_context";
    // Other rows may repeat a hook's answer without the model having been given it.
    if (fields.type === "user" || attachment === "hook_additional_context") {
      for (const receipt of receiptsIn(line)) this.#receipts.set(receipt, row);
    }
  }

  #rewindTo(parent: unknown): void {
    const last = parent === null ? -1 : (this.#rows.get(text(parent)) ?? Infinity);
    for (const [receipt, row] of this.#receipts) if (row > last) this.#rewound.add(receipt);
  }
}
