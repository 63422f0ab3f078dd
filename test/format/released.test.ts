import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";

const FIXTURE = join(import.meta.dirname, "../fixtures/format-1");
const printed = (name) => JSON.parse(readFileSync(join(FIXTURE, "printed", `${name}.json`), "utf8"));
const byId = (a, b) => a.id.localeCompare(b.id);

function upgraded() {
  const box = sandbox();
  const root = box.repo();
  cpSync(join(FIXTURE, "store"), join(root, ".khala"), { recursive: true });
  cpSync(join(FIXTURE, "state"), join(root, ".git/khala"), { recursive: true });
  return { box, root, json: (...args) => box.json(root, ...args) };
}

test("a store of format 1 opens whole, with every id unchanged", () => {
  const { json } = upgraded();
  expect(json("insights", "--all")).toMatchObject(printed("insights"));
  expect(json("stream", "--all")).toMatchObject(printed("stream"));
});

test("nothing in it counts as vanished or new", () => {
  const { box, root, json } = upgraded();
  expect(box.khala(root, ["doctor", "--json"]).stdout).not.toContain("vanished");
  json("join", "reader");
  expect(json("restore").restored).toEqual({ insights: 0, stream: 0 });
  expect(json("news", "--as", "reader")).toMatchObject({ insights: [], notice: null });
});

test.each([true, false])("its backup restores each entry once (read before the loss: %s)", (isRead) => {
  const { box, root, json } = upgraded();
  if (isRead) json("restore");
  box.git(root, "clean", "-fdx");
  json("restore");
  expect(json("insights", "--all").insights.sort(byId)).toMatchObject(printed("restored-insights").insights.sort(byId));
  expect(json("stream", "--all").stream.sort(byId)).toMatchObject(printed("restored-stream").stream.sort(byId));
});

test("what was purged from it stays purged, and a worktree's old copy adds nothing", () => {
  const { box, root, json } = upgraded();
  cpSync(join(FIXTURE, "before-purge"), join(box.worktree(root, "old"), ".khala"), { recursive: true });
  expect(json("restore").restored).toEqual({ insights: 0, stream: 0 });
  expect(json("insights", "--all")).toMatchObject(printed("insights"));
  expect(json("stream", "--all")).toMatchObject(printed("stream"));
});
