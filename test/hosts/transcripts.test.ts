import { join } from "node:path";
import { expect, test } from "vitest";
import { receiptLine } from "../../src/format/receipt.ts";
import * as codex from "../../src/hosts/codex/transcript.ts";
import * as gemini from "../../src/hosts/gemini/transcript.ts";
import { sandbox } from "../support/fixture.ts";

// The contract suite shows what the clients write. These are the forms that it is too slow to bring about.

const lines = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const news = (letter: string) => `소식${receiptLine(letter.repeat(8))}`;
const letters = (receipts: string[] | undefined) => receipts?.map(([letter]) => letter).join("");

test("Codex: each rewind goes on from a part of the file before it", () => {
  const box = sandbox();
  const meta = (payload = {}) => ({ type: "session_meta", payload });
  const item = (letter) => ({ type: "response_item", payload: { text: news(letter) } });
  const from = (thread_id, kept) => meta({ history_base: { thread_id, end_byte_offset: Buffer.byteLength(kept) } });
  const first = lines(meta(), item("a"), { type: "event_msg", payload: { unprinted: news("x") } });
  const second = lines(from("one", first), item("c"));
  const files = {
    "2027/01/01/rollout-one.jsonl": first + lines(item("b")),
    "2027/01/02/rollout-one_two.jsonl": second + lines(item("d")),
    "2027/02/01/rollout-one_three.jsonl": lines(from("two", second), item("e")),
    "2027/02/01/rollout-orphan.jsonl": lines(from("archived", first), item("f")),
  };
  box.write(box.folder("sessions"), files);
  const found = [...Object.keys(files), "missing"].map((name) =>
    codex.receiptsInTranscript(join(box.dir, "sessions", name)),
  );
  expect(found.map(letters)).toEqual(["ab", "acd", "ace", undefined, undefined]);
});

test.for([
  [[], "abc"],
  [[{ $rewindTo: "b" }], "a"],
  [[{ $rewindTo: "a" }], ""],
  [[{ $patch: { removeIds: ["b"] } }], "ac"],
  [[{ $set: { messages: [{ id: "d", content: news("d") }] } }], "d"],
  [[{ $set: { summary: news("x") } }], "abc"],
] as const)("Gemini CLI: after %j the conversation holds %j", ([changes, expected]) => {
  const box = sandbox();
  const messages = [..."abc"].map((id) => ({ id, content: news(id) }));
  box.write(box.dir, {
    chat: `${lines({ sessionId: "s" }, ...messages, ...changes)}{"id":"torn`,
    other: lines({ v: 2 }),
  });
  expect(letters(gemini.receiptsInTranscript(join(box.dir, "chat")))).toBe(expected);
  expect(gemini.receiptsInTranscript(join(box.dir, "other"))).toBeUndefined();
});
