import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { Khala } from "../../src/index.ts";
import { Catalog, catalogOf } from "../../src/insights/catalog.ts";
import { fromStored, toStored } from "../../src/insights/stored-catalog.ts";
import { INDEX_LAYOUT, indexFile, loadStoredIndex } from "../../src/insights/stored-index.ts";
import { SEEDED, soup } from "../format/arbitraries.ts";
import { filler, project } from "../support/agents.ts";

const HAND_WRITTEN = join(import.meta.dirname, "../fixtures/hand-written");
const samples = readdirSync(HAND_WRITTEN, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith("insights.md"))
  .sort()
  .map((path) => readFileSync(join(HAND_WRITTEN, path)));

const fieldsOf = ({ id, keyNumber, endsOrLapses, entry }) => {
  const { key, time, session, title, body, meta } = entry;
  return { id, keyNumber, key, endsOrLapses, time, session, title, body, meta };
};

/** What a new process makes of the store, with the stored index or without. */
function opened(root, { stored }) {
  const { project } = new Khala(root);
  if (stored) loadStoredIndex(project);
  const { docs, isCurrent, ranker, storedDocs, unreadable } = catalogOf(project);
  const all = { limit: 50, keep: isCurrent };
  const rankings = [
    ranker.rank({ task: "retry the queue", files: ["src/db/pool.ts"] }, all),
    ranker.search("retries src/queue/ topic7x", all),
    ranker.strongMatches("Why does drainQueue hang?", all),
    ranker.within("queue/worker.ts"),
    docs.filter((doc) => !isCurrent(doc)),
  ].map((found) => found.map((doc) => doc.id));
  return { storedDocs, answers: { rankings, unreadable, docs: docs.map(fieldsOf) } };
}

function expectSameAnswers(root, storedDocs) {
  expect(opened(root, { stored: true })).toEqual({ storedDocs, answers: opened(root, { stored: false }).answers });
}

function indexedProject() {
  const p = project();
  const first = p.share("Retry up to 3 times", "Call drainQueue first.", { paths: ["src/queue/worker.ts"] });
  const wrong = p.share("The pool has 5 slots", "See src/db/pool.ts.");
  p.share("The pool has 9 slots", "Never open a tenth.", { replaces: [wrong.id] });
  p.byHand('### [09:10] db — Lapsed\n\nIt was.\n\n<!-- khala {"until":"2020-01-01T00:00:00Z"} -->\n\n---\nStray\n\n');
  p.byHand(filler(396));
  new Khala(p.root).join("reader");
  return { p, first, insights: join(p.root, ".khala/insights.md"), index: indexFile(p.khala.project) };
}

test("the stored index gives the same answers, also after appends, corrections and copies", () => {
  const { p, first } = indexedProject();
  expectSameAnswers(p.root, 400);
  p.share("Retry up to 4 times", "The queue is slow.", { replaces: [first.id], paths: ["lib/queue/worker.ts"] });
  expectSameAnswers(p.root, 400);
  p.byHand(filler(20, 390));
  expectSameAnswers(p.root, 400);
});

test("a briefing stores it anew once many insights have been added", () => {
  const { p } = indexedProject();
  for (let count = 0; count < 3; count++) p.share(`Queue ${count}`, "It retries.", { paths: ["src/queue/worker.ts"] });
  p.byHand(filler(97, 1000));
  new Khala(p.root).join("second");
  expectSameAnswers(p.root, 500);
});

test.each([
  ["an edit of equal length", (text) => text.replace("up to 3", "up to 4")],
  ["a shorter file", (text) => text.slice(text.indexOf("###", 10))],
  ["an entry put in front", (text) => `### [09:00] db — First\n\nIt is.\n\n---\n${text}`],
  ["more text in the last entry", (text) => `${text}\nAnd more.\n\n---\n`],
])("after %s it is passed over", (_, change) => {
  const { p, insights } = indexedProject();
  writeFileSync(insights, change(readFileSync(insights, "utf8")));
  expectSameAnswers(p.root, 0);
});

test("text that is removed by hand takes the index with it, at the next use", () => {
  const { p, insights, index } = indexedProject();
  writeFileSync(insights, filler(3));
  new Khala(p.root).search("retry");
  expect(existsSync(index)).toBe(false);
});

test("a damaged index is passed over, and a small project has none", () => {
  const { p, index } = indexedProject();
  writeFileSync(index, readFileSync(index).fill(0, 4096, 8192));
  expectSameAnswers(p.root, 0);

  const small = project();
  small.share("Only one");
  small.khala.join("reader");
  expect(existsSync(indexFile(small.khala.project))).toBe(false);
});

test("it holds no word or path of an insight, and a purge removes it", () => {
  const { p, first, index } = indexedProject();
  const text = readFileSync(index, "latin1").replaceAll("\0", "");
  expect(text.match(/drainqueue|worker|topic\d|settled/i)?.[0]).toBeUndefined();
  p.box.json(p.root, "purge", first.id, "--yes");
  expect(existsSync(index)).toBe(false);
});

test("a session that was briefed from it takes nothing for news when the file is rewritten", () => {
  const { p, insights } = indexedProject();
  const agent = p.agent("late", { spawned: true });
  writeFileSync(insights, readFileSync(insights, "utf8").replaceAll("\n", "\r\n").replace("Topic9x", "Edited"));
  expect(agent.step().context?.match(/^> .* is settled/gm)).toEqual(["> Edited is settled"]);
});

function catalogFrom(file) {
  return Catalog.read({ all: () => ({ ...insightFormat.parse(file), position: {} }) });
}

test("each entry reads the same alone as in its file, however that is written", () => {
  const expectSame = (file) => {
    const catalog = catalogFrom(file);
    expect(fromStored(toStored(catalog), file).docs.map(fieldsOf)).toEqual(catalog.docs.map(fieldsOf));
  };
  for (const file of samples) expectSame(file);
  const heading = fc.constantFrom("### [09:10] db — ", "## [now] [ui]: ", "\n### db — ", "`### [09:11] a — ", "");
  const block = fc.tuple(
    heading,
    soup(6),
    fc.constantFrom("\n\n", "\n"),
    soup(6),
    fc.constantFrom("\n\n---\n", "\n", ""),
  );
  const files = fc.array(block, { maxLength: 6 }).map((blocks) => Buffer.from(blocks.flat().join("")));
  fc.assert(fc.property(files, expectSame), SEEDED);
});

test("INDEX_LAYOUT is raised whenever the same text gives another index", () => {
  const sample = `### [09:00] db — Always retry the XMLParser's migrations\n\nSee tests/test_café.py, billing/ and .env.\n\n---\n`;
  const stored = toStored(catalogFrom(Buffer.concat([...samples, Buffer.from(`\n${sample}`)])));
  expect([INDEX_LAYOUT, crc32(JSON.stringify(stored))]).toEqual([2, 2283135361]);
});
