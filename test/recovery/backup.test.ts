import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Khala } from "../../src/index.ts";
import { backupsOf } from "../../src/recovery/backup.ts";
import { HEALING_MS } from "../../src/recovery/healing.ts";
import { restore } from "../../src/recovery/restore.ts";
import { reportVanished } from "../../src/recovery/vanished-notice.ts";
import { sandbox } from "../support/fixture.ts";
import { block, byHand, project, SOON, server, titlesOf } from "./project.ts";

// Nothing writes while the restores below run, so their wait for a shell's late write is skipped.
vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const step = fc.oneof(
  { weight: 4, arbitrary: fc.constant("share") },
  fc.constantFrom("by hand", "read", "remove"),
  fc.nat().map((earlier) => ({ earlier })),
);

test("whatever commands and writers by hand do in turn, each loss is reported and can be restored", async () => {
  const box = sandbox();
  let runs = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 12 }), async (steps) => {
    const root = box.folder(`project-${runs++}`);
    const file = join(root, ".khala/insights.md");
    // Each is a process of its own, as far as Khala can tell.
    const command = () => new Khala(root);
    const held = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
    const [versions, seen] = [[""], new Set()];
    command().as("db").log("Begun");

    for (const [number, each] of steps.entries()) {
      if (each === "share")
        command()
          .as("db")
          .share({ title: `Title ${number}`, body: "A body." });
      else if (each === "read") command().insights();
      else if (each === "by hand") byHand(root, "insights.md", block(`Title ${number}`, `Body ${number}.`));
      else if (each === "remove") rmSync(file, { force: true });
      // An empty file would get a second in which to be filled again.
      else writeFileSync(file, versions[each.earlier % versions.length] || "# Insights\n");
      if (each === "share" || each === "read") for (const title of held().match(/Title \d+/g) ?? []) seen.add(title);
      versions.push(held());
    }

    const present = titlesOf(command().insights());
    const lost = [...seen].filter((title) => !present.includes(title));
    const notices = [];
    reportVanished(command().project, (notice) => notices.push(notice));
    expect(notices).toEqual(lost.length > 0 ? [expect.stringMatching(`^${lost.length} insights? vanished`)] : []);
    await restore(command().project);
    expect(titlesOf(command().insights()).sort()).toEqual([...present, ...lost].sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an entry that takes the place of the latest one is copied, though the file and its backup grew alike", () => {
  const p = project();
  p.share("First");
  p.news();
  const { id } = p.share("Shared", "By Khala.");
  const other = readFileSync(p.insights, "utf8").replace("Shared", "Edited").replace("By Khala", "By hands");
  writeFileSync(p.insights, other.replace(id, "abcd1234"));
  expect(p.news().notice).toContain("1 insight vanished");
  rmSync(p.insights);
  p.json("restore");
  expect(p.titles().sort()).toEqual(["Edited", "First", "Shared"]);
});

test("an edit of equal length far up in a long file reaches the backup, while only commands append", () => {
  const root = sandbox().folder("project");
  const file = join(root, ".khala/insights.md");
  const share = (title) => new Khala(root).as("db").share({ title, body: "The port is 5432." });
  share("Port");
  byHand(root, "insights.md", Array.from({ length: 1500 }, (_, n) => block(`Title ${n}`, "word ".repeat(40))).join(""));
  share("Next");
  writeFileSync(file, readFileSync(file, "utf8").replace("5432", "6543"));
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  for (const title of ["One", "Two", "Three"]) {
    share(title);
    vi.setSystemTime(Date.now() + 60_000);
  }
  expect(readFileSync(backupsOf(new Khala(root).project)[0].copy.path, "utf8")).toContain("6543");
});

test("the loss of a file that only one command has written to is reported", () => {
  const root = sandbox().folder("project");
  new Khala(root).as("db").log("Begun");
  rmSync(join(root, ".khala/stream.jsonl"));
  const khala = new Khala(root);
  const notices = [];
  khala.stream();
  reportVanished(khala.project, (notice) => notices.push(notice));
  expect(notices).toEqual([expect.stringContaining("1 stream line vanished")]);
});

test("an edit of equal length between two commands is what restore brings back", () => {
  const p = project();
  p.share("First", "Use port 3000.");
  p.share("Second");
  writeFileSync(p.insights, readFileSync(p.insights, "utf8").replace("3000", "4000"));
  p.share("Third");
  p.box.git(p.root, "clean", "-fdx");
  p.json("restore");
  expect(p.json("insights").insights.map(({ body }) => body)).toContain("Use port 4000.");
});

test("restored entries are not kept a second time", () => {
  const p = project();
  for (const title of ["First", "Second"]) p.share(title);
  const backup = () => readFileSync(join(p.root, ".git/khala/spare/insights.md"), "utf8");
  const before = backup();
  writeFileSync(p.insights, "");
  p.json("restore");
  expect([p.titles(), backup()]).toEqual([["First", "Second"], before]);
});

test("a server that has been idle still takes in what is written by hand", async () => {
  const p = project();
  await server(p, "idle");
  // Its quick checks end when its own write is past healing.
  await sleep(HEALING_MS + 600);
  byHand(p.root, "insights.md", block("Late"));
  await expect.poll(() => p.holders("Late"), SOON).toContain(join(p.root, ".git/khala/spare/insights.md"));
});
