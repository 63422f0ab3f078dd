import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { catalogOf } from "../../src/insights/catalog.ts";
import { loadKeys } from "../../src/insights/stored-keys.ts";
import { filler, project } from "../support/agents.ts";

function keysOf(root, { stored }) {
  const opened = new Khala(root).project;
  if (stored) loadKeys(opened);
  return catalogOf(opened).docs.map(({ entry }) => entry.key);
}

function largeProject() {
  const p = project();
  p.share("Retry up to 3 times");
  p.byHand(filler(1100));
  loadKeys(new Khala(p.root).project);
  return { p, insights: join(p.root, ".khala/insights.md"), stored: join(p.khala.project.place.state, "keys.json") };
}

test("a later process takes the stored keys, also after an append", () => {
  const { p, stored } = largeProject();
  p.share("A later one");
  const real = keysOf(p.root, { stored: false });
  writeFileSync(stored, readFileSync(stored, "utf8").replace(real[5], "planted0key"));
  expect(keysOf(p.root, { stored: true })).toEqual(real.with(5, "planted0key"));
});

test.each([
  ["an edit of equal length", (text) => text.replace("up to 3", "up to 4")],
  ["a shorter file", (text) => text.slice(text.indexOf("###", 10))],
  ["an entry put in front", (text) => `### [09:00] db — First\n\nIt is.\n\n---\n${text}`],
])("after %s the keys are worked out anew", (_, change) => {
  const { p, insights } = largeProject();
  const before = keysOf(p.root, { stored: true });
  writeFileSync(insights, change(readFileSync(insights, "utf8")));
  const after = keysOf(p.root, { stored: true });
  expect(after).not.toEqual(before);
  expect(after).toEqual(keysOf(p.root, { stored: false }));
});

test("a damaged file of keys is passed over, and a small project has none", () => {
  const { p, stored } = largeProject();
  writeFileSync(stored, readFileSync(stored).fill(0, 4096, 8192));
  expect(keysOf(p.root, { stored: true })).toEqual(keysOf(p.root, { stored: false }));

  const small = project();
  small.share("Only one");
  loadKeys(small.khala.project);
  expect(existsSync(join(small.khala.project.place.state, "keys.json"))).toBe(false);
});
