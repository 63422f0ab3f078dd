import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { catalogOf } from "../../src/insights/catalog.ts";
import { filler, project } from "../support/agents.ts";

// Past some size, a short-lived process takes shortcuts. They must change no answer.

const commented = (title, json) => `\n### [09:10] db — ${title}\n\nA body.\n\n<!-- khala ${json} -->\n\n---\n`;

test("a scan finds what the index finds, in text and in paths, however it is spelled", () => {
  const p = project();
  p.byHand(filler(600));
  p.share("The Café closes");
  p.share("ＣＡＦＥ in full width");
  p.share("Only its path", "Nothing else.", { paths: ["src/cafe/menu.ts"] });
  p.share("Only its path, with an accent", "Nothing else.", { paths: ["src/café/menu.ts"] });
  p.byHand(commented("Only its path, escaped", String.raw`{"id":"abcd1234","paths":["\u0063afe.ts"]}`));
  p.byHand(commented("Replaced cafe", '{"id":"abcd0001"}'));
  p.byHand(commented("Escaped key", String.raw`{"id":"abcd0002","\u0072eplaces":["abcd0001"]}`));

  const scanned = new Khala(p.root).search("cafe").insights;
  catalogOf(p.khala.project).warm(Infinity);
  expect(scanned).toEqual(p.khala.search("cafe").insights);
  expect(scanned).toHaveLength(5);
});

test("an entry counts once, however its comment is spelled", () => {
  const p = project();
  const spellings = ['{"id":"abcd1234"}', '{ "id": "abcd1234" }', '{"id":"other123","id":"abcd1234"}'];
  p.byHand(spellings.map((json) => commented("Once", json)).join(""));
  expect(p.khala.insights().insights).toMatchObject([{ id: "abcd1234" }]);
});

test("claims are found by each new process, however much chatter follows them", () => {
  const p = project();
  const stream = join(p.root, ".khala/stream.jsonl");
  const chatter = (count) => '{"t":"2026-03-02T09:10","s":"hand","m":"Still at work on it"}\n'.repeat(count);
  const claims = () => new Khala(p.root).claims().map(({ pattern }) => pattern);
  p.khala.as("db").log("Begun");
  p.byHand(chatter(8000), "stream.jsonl");
  expect(claims()).toEqual([]);

  p.khala.as("db").claim(["src"]);
  const claim = readFileSync(stream, "utf8").match(/.*"until".*\n/)[0];
  p.byHand(chatter(8000), "stream.jsonl");
  expect([claims(), claims()]).toEqual([["src"], ["src"]]);

  writeFileSync(stream, claim + chatter(20_000));
  expect(claims()).toEqual(["src"]);
});
