import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/format/limits.ts";
import { locate } from "../../src/git/locate.ts";
import { storeChecks } from "../../src/recovery/health.ts";
import { Project } from "../../src/store/project.ts";
import { block, byHand, line, project, titlesOf } from "./project.ts";

const WRITES = [
  ["share", "Title", "Body", "--as", "a"],
  ["log", "Line", "--as", "a"],
  ["join", "a"],
  ["restore"],
  ["purge", "--all", "--yes"],
];
const capped = (megabytes) => ({ env: { NODE_OPTIONS: `--max-old-space-size=${megabytes}` } });
const checks = ({ root }) => storeChecks(new Project(locate(root)));

test.each(["insights.md", "stream.jsonl", ""])("nothing is written or read through a link at .khala/%s", (name) => {
  const p = project();
  p.share("Spared");
  const outside = p.box.folder("outside");
  const files = { "insights.md": block("Private"), "stream.jsonl": line("Private") };
  p.box.write(outside, files);
  rmSync(join(p.root, ".khala", name), { recursive: true });
  symlinkSync(join(outside, name), join(p.root, ".khala", name));
  const said = [...WRITES, ["insights"], ["stream"]]
    .map((args) => p.run(...args))
    .map(({ stdout, stderr }) => stdout + stderr);
  expect(said[0]).toContain("is a link");
  expect(said.join()).not.toContain("Private");
  expect(
    Object.fromEntries(readdirSync(outside).map((file) => [file, readFileSync(join(outside, file), "utf8")])),
  ).toEqual(files);
});

test("a dangling link creates nothing, and a pipe blocks nothing", () => {
  const p = project();
  symlinkSync(join(p.box.dir, "target"), p.insights);
  rmSync(p.stream);
  execFileSync("mkfifo", [p.stream]);
  for (const args of WRITES)
    expect(p.run(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining("plain file") });
  expect(existsSync(join(p.box.dir, "target"))).toBe(false);
});

test("a link in a worktree's store is not followed", () => {
  const p = project();
  const tree = p.box.worktree(p.root, "topic");
  p.box.write(p.box.dir, { "private.md": block("Private") });
  byHand(tree, "stream.jsonl", line("Plain"));
  symlinkSync(join(p.box.dir, "private.md"), join(tree, ".khala/insights.md"));
  expect([p.titles(), p.messages().at(-1)]).toEqual([[], "Plain"]);
  p.json("purge", "--all", "--yes");
  expect([readFileSync(join(p.box.dir, "private.md"), "utf8"), p.messages()]).toEqual([block("Private"), []]);
});

test("escapes, controls and direction marks reach no output, and a name makes no path", () => {
  const p = project();
  const nasty = "\x1b]0;x\x07\x9b2J\u202e\u2066";
  const meta = JSON.stringify({ id: nasty, branch: nasty, paths: [nasty], machine: nasty });
  byHand(
    p.root,
    "insights.md",
    `### [09:10${nasty}] ../../${nasty} — Title${nasty}\n\nBody${nasty}\r!\n\n<!-- khala ${meta} -->\n`,
  );
  byHand(
    p.root,
    "stream.jsonl",
    `${JSON.stringify({ t: nasty, s: `../../${nasty}`, m: `Title${nasty}`, machine: nasty })}\n`,
  );
  for (const args of [
    ["news", "--as", "reader"],
    ["brief", "--as", "reader"],
    ["insights"],
    ["search", "--stream"],
    ["stream"],
    ["purge", "--all"],
  ]) {
    for (const { stdout, stderr } of [p.run(...args), p.run(...args, "--json")]) {
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u);
    }
  }
  expect(p.run("insights").stdout).toContain("Title\\x1b]0;x\\x07");
  expect(p.run("join", "../../escape").status).toBe(1);
  expect(readdirSync(p.box.dir, { recursive: true }).filter((path) => /reader|escape/.test(path))).toEqual([]);
});

test.each([
  ["insights.md", "insights"],
  ["stream.jsonl", "stream"],
])("%s past the size limit is refused unread", (name, command) => {
  const p = project();
  byHand(p.root, name, "");
  truncateSync(join(p.root, ".khala", name), LIMITS.fileBytes + 1);
  for (const args of [[command], WRITES[0]]) {
    expect(p.box.khala(p.root, args, capped(32))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("the limit is 320 MiB"),
    });
  }
  expect(checks(p)).toMatchObject([{ status: "fail", message: expect.stringContaining(name) }]);
});

test("a record past the size limit is reported, and its neighbours are read", () => {
  const p = project();
  const huge = "x".repeat(30_000_000);
  byHand(p.root, "insights.md", block("Huge", huge) + block("Next"));
  byHand(p.root, "stream.jsonl", line(huge) + line("Next"));
  for (const command of ["insights", "stream"]) {
    const { stdout, stderr } = p.box.khala(p.root, [command], capped(64));
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("Next"),
      expect.stringContaining("larger than the limit"),
    ]);
  }
});

test("a million stream lines and 100,000 insights work under a memory cap", { timeout: 600_000 }, () => {
  const p = project();
  const many = (length, make) => Array.from({ length }, (_, n) => make(n)).join("");
  byHand(
    p.root,
    "insights.md",
    many(100_000, (n) => block(`Finding ${n}`, `The module number${n} needs care.`)),
  );
  byHand(
    p.root,
    "stream.jsonl",
    many(1_000_000, (n) => line(`Step ${n}`)),
  );
  const json = (...args) => {
    const { stdout, stderr, status } = p.box.khala(p.root, [...args, "--json"], capped(512));
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  expect(json("join", "late").omitted).toBeGreaterThan(99_000);
  json("share", "Newest", "Body.", "--as", "writer");
  expect(titlesOf(json("news", "--as", "late"))).toEqual(["Newest"]);
  expect(titlesOf(json("search", "number77777"))[0]).toBe("Finding 77777");
  expect(json("stream").stream).toHaveLength(100);
  p.box.git(p.root, "clean", "-fdx");
  expect(json("restore").restored.insights).toBe(100_001);
});

test("the store's checks name unreadable lines, secrets by hand and vanished entries", () => {
  const p = project();
  p.share("Lost");
  expect(checks(p)).toMatchObject([{ status: "ok" }]);
  rmSync(p.insights);
  byHand(
    p.root,
    "stream.jsonl",
    Buffer.concat([Buffer.from(line("Café"), "latin1"), Buffer.from(line("DB_PASSWORD=swordfish"))]),
  );
  expect(checks(p)).toMatchObject([
    { status: "warn", message: expect.stringMatching(/stream\.jsonl, line 3 .* not UTF-8/) },
    { status: "warn", fix: expect.stringContaining(`khala purge ${p.json("stream").stream.at(-1).id}`) },
    { status: "warn", message: expect.stringContaining("1 insight vanished") },
  ]);
});
