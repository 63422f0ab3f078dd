import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { streamFormat } from "../../src/format/stream.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures/hand-written");

test.each(readdirSync(FIXTURES))("reads %s", (name) => {
  const read = (file) =>
    existsSync(join(FIXTURES, name, file)) ? readFileSync(join(FIXTURES, name, file)) : Buffer.of();
  const insights = insightFormat.parse(read("insights.md"));
  const stream = streamFormat.parse(read("stream.jsonl"));
  const whole = insights.unfinished?.looksWhole ? [insights.unfinished.entry] : [];
  expect({
    insights: [...insights.entries, ...whole].map(({ session, title, body }) => ({ session, title, body })),
    stream: stream.entries.map(({ session, message }) => ({ s: session, m: message })),
    unreadable: insights.unreadable.length + stream.unreadable.length,
  }).toEqual(JSON.parse(read("expected.json").toString()));
});
