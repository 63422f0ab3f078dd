import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../support/fixture.ts";

const PATIENCE = { timeout: 30_000 };

function project() {
  const box = sandbox();
  const root = box.repo();
  const khala = (...args: string[]) => box.json(root, ...args);
  function watch(...args: string[]) {
    const child = box.start(root, ["watch", ...args]);
    const closed = once(child, "close");
    onTestFinished(async () => {
      child.kill();
      await closed;
    });
    const [lines, errors]: string[][] = [[], []];
    createInterface(child.stdout).on("line", (line) => lines.push(line));
    createInterface(child.stderr).on("line", (line) => errors.push(line));
    const texts = () => lines.map((line) => JSON.parse(line)).map((event) => event.title ?? event.m);
    return { lines, errors, child, closed, shows: (...all: string[]) => expect.poll(texts, PATIENCE).toEqual(all) };
  }
  return { root, khala, watch, store: join(root, ".khala") };
}

test("it starts before the store exists, and gives each insight once, in full", async () => {
  const { khala, watch, store } = project();
  const { lines, shows } = watch("--json");
  khala("log", "Starting", "--as", "auth");
  const { id } = khala("share", "Cents", "Divide by 100.", "--as", "auth");
  khala("log", "Done", "--as", "auth");
  await shows("Starting", "Cents", "Done");
  expect(lines.map((line) => JSON.parse(line)).slice(0, 2)).toMatchObject([
    { event: "message", session: "auth", s: "auth", m: "Starting" },
    { event: "insight", session: "auth", id, body: "Divide by 100." },
  ]);
  appendFileSync(join(store, "insights.md"), "\n### [10:00] db — By hand\n\nNo line announces this.\n\n---\n");
  await shows("Starting", "Cents", "Done", "By hand");
});

test("it begins with the last events of the sessions asked for", async () => {
  const { khala, watch } = project();
  for (const [name, text] of [
    ["auth", "1"],
    ["db", "2"],
    ["auth", "3"],
    ["docs", "4"],
  ])
    khala("log", text, "--as", name);
  const { shows } = watch("--json", "--last", "2", "--session", "auth", "--session", "db");
  await shows("2", "3");
  khala("share", "5", "Not wanted.", "--as", "docs");
  khala("log", "6", "--as", "db");
  await shows("2", "3", "6");
});

test("it survives a rewrite, a deletion and a store that cannot be read, repeating nothing", async () => {
  const { khala, watch, store } = project();
  const stream = join(store, "stream.jsonl");
  khala("log", "One", "--as", "auth");
  const { shows, errors } = watch("--json");
  await shows("One");

  const rewritten = `{"t":"2026-01-01T10:00","s":"db","m":"Merged in"}\n${readFileSync(stream, "utf8")}`;
  writeFileSync(`${stream}.new`, rewritten.replaceAll("\n", "\r\n"));
  renameSync(`${stream}.new`, stream);
  await shows("One", "Merged in");

  rmSync(store, { recursive: true });
  mkdirSync(stream, { recursive: true });
  await expect.poll(() => errors, PATIENCE).toEqual([expect.stringMatching(/stream\.jsonl.*Still watching/)]);
  rmSync(stream, { recursive: true });
  writeFileSync(stream, rewritten);
  khala("log", "Two", "--as", "auth");
  await shows("One", "Merged in", "Two");
});

test("for people it aligns names, and spells out what a terminal would act on", async () => {
  const { khala, watch, store } = project();
  const { id } = khala("share", "Cents", "Divide by 100.", "--as", "결제");
  appendFileSync(join(store, "stream.jsonl"), '{"t":"2020-01-02T10:00","s":"db","m":"\\u001b[2JWiped"}\n');
  const { lines } = watch();
  await expect.poll(() => lines.length, PATIENCE).toBe(3);
  expect([lines[0].slice(10), lines[1], lines[2]]).toEqual([
    `  결제       ◆ Cents (${id})`,
    "                         Divide by 100.",
    "2020-01-02  db           \\x1b[2JWiped",
  ]);
});

test("it ends quietly when its reader does", async () => {
  const { khala, watch } = project();
  khala("log", "One", "--as", "auth");
  const { shows, child, closed, errors } = watch("--json");
  await shows("One");
  child.stdout.destroy();
  khala("log", "Two", "--as", "auth");
  expect([await closed, errors]).toEqual([[0, null], []]);
});
