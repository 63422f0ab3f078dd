import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { strayLineMatches } from "../../src/recovery/purge/matching.ts";
import { block, byHand, project } from "./project.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;

test("keys, syntax, names, times and Khala's own values are not an entry's text", () => {
  const p = project();
  const { id } = p.share("Port", "It is 3000.", "--path", "src/server.ts");
  p.share("Hooks", "They run on each commit.");
  byHand(p.root, "stream.jsonl", '{"t":"09:10","s":"hand","m":"Torn","kind":"insight","commit":"ab\n');
  const before = readFileSync(p.insights, "utf8");
  for (const text of ["branch", "main", "writer", "insight", '"', ",", id, "khala", "---", "09:10", "server.ts"]) {
    expect(p.json("purge", `--matching=${text}`, "--yes").purged, text).toEqual({ insights: 0, stream: 0 });
  }
  expect(readFileSync(p.insights, "utf8")).toBe(before);
  expect(p.json("purge", "--matching", "commit", "--yes").purged).toEqual({ insights: 1, stream: 1 });
  expect([p.titles(), p.holders("Hooks"), p.holders("Torn")]).toEqual([["Port"], [], [p.stream]]);
});

test.each([
  ["an added key's value", { note: "the word is zebra" }, "zebra"],
  ["a nested value", { env: { pins: [918273] } }, "918273"],
  ["a secret in one of Khala's keys", { branch: TOKEN }, TOKEN.slice(4, 20)],
  ["a secret as a key", { [TOKEN]: true }, TOKEN],
])("%s can be purged", (_, extra, text) => {
  const p = project();
  p.share("Kept");
  byHand(p.root, "stream.jsonl", `${JSON.stringify({ t: "09:10", s: "hand", m: "Set up", ...extra })}\n`);
  byHand(p.root, "insights.md", block("Set up", `Done.\n\n<!-- khala ${JSON.stringify(extra)} -->`));
  expect(p.json("purge", "--matching", text, "--yes").purged).toEqual({ insights: 1, stream: 1 });
  expect([p.holders(text), p.titles()]).toEqual([[], ["Kept"]]);
});

test("where only an earlier wording matches, the edited insight stays", () => {
  const p = project();
  p.share("Login", "The word is zebra.");
  p.news();
  writeFileSync(p.insights, readFileSync(p.insights, "utf8").replace("zebra", "in the vault"));
  p.json("purge", "--matching", "zebra", "--yes");
  expect([p.holders("zebra"), p.titles()]).toEqual([[], ["Login"]]);
});

test.each([
  ['{"t":"09:10","s":"hand","m":"say \\"caf\\u00e9\\" twi', ['"café"', "twi"], ["hand", "09", '":', "{"]],
  ['{"t":"09:10","s":"hand","m":"Done","comm', ["Done"], ["comm", ","]],
  ['<!-- khala {"id":"k3f9x2ab","commit":"abc","note":"zebra"} -->', ["zebra"], ["commit", "khala", "-", "}", "note"]],
  ['  "m": "pretty",', ["pretty"], ["m", '"']],
  ["### [09:10] hand — A title", ["title"], ["hand", "#", "09"]],
  ['Set "commit": true in the file.', ['"commit": true'], []],
  [`{"t":"09:10","s":"${TOKEN}","m":"cut`, [TOKEN], []],
])("the text of the stray line %s", (line, found, notFound) => {
  expect([...found, ...notFound].filter((text) => strayLineMatches(`${line}\n`, text))).toEqual(found);
});
