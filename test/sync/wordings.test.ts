import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newTeam, operator, syncEach } from "./fixture.ts";

const block = (body) => `\n### [10:00] hand — Retries\n\n${body}\n\n---\n`;
const bodies = (machine) => machine.json("insights").insights.map(({ body }) => body);
const insightsOf = (machine) => join(machine.root, ".khala/insights.md");
const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));

function ledgerOf(machine) {
  const folder = join(machine.root, ".git/khala/sync");
  return join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("ledger")),
  );
}

test("texts that differ only in signs all reach the other machine, and a purge takes each from the server", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b } = team.pair(server.url);
  a.append("insights.md", block("Stop if n > 3.") + block("Stop if n < 3."));
  b.append("insights.md", block("Stop if n = 3."));
  syncEach(a, b, a);
  for (const machine of [a, b])
    expect(bodies(machine).sort()).toEqual(["Stop if n < 3.", "Stop if n = 3.", "Stop if n > 3."]);

  const { messages } = await operator(server.url, a);
  const before = (await messages()).map(({ seq }) => seq);
  expect(before).toHaveLength(3);
  a.json("purge", a.json("insights").insights[0].id, "--yes");
  syncEach(a, b);
  expect(bodies(b)).toEqual([]);
  expect((await messages()).map(({ seq }) => before.includes(seq))).toEqual([false, false, false]);
});

test("an edit of signs arrives, also with the ledger of a release that did not note wordings", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  a.json("share", "Timeout", "Wait 1.5 s.", "--as", "db");
  a.append("insights.md", block("Deleted on the other machine."));
  syncEach(a, b);
  for (const machine of [a, b]) edit(ledgerOf(machine), (text) => text.replace(/("entry","\w+"),"\w+"/g, "$1"));
  edit(insightsOf(b), (text) => text.slice(0, text.indexOf("\n### [10:00] hand")));
  edit(insightsOf(a), (text) => text.replace("1.5 s", "15 s"));
  syncEach(a, b);
  expect(bodies(b)).toEqual(["Wait 1.5 s.", "Wait 15 s."]);
});

test("what a kill leaves of a received insight is never an insight, is not uploaded, and goes with a purge", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  const body = "It is safe to drop it on a scratch database, never in production.";
  const { id } = a.json("share", "The table", body, "--as", "db");
  syncEach(a, b);
  // As after a kill inside the append: neither the backup nor the ledger has heard of it.
  edit(insightsOf(b), (text) => text.slice(0, text.indexOf(" on a scratch")));
  for (const path of [ledgerOf(b), join(b.root, ".git/khala/spare")]) rmSync(path, { recursive: true });
  utimesSync(insightsOf(b), 1, 1);
  expect(bodies(b)).toEqual([]);
  b.json("share", "Between", "Written meanwhile.", "--as", "ui");
  syncEach(b, a);
  for (const machine of [a, b]) expect(bodies(machine).sort()).toEqual([body, "Written meanwhile."]);
  a.json("purge", id, "--yes");
  syncEach(a, b);
  expect(b.read("insights.md")).not.toContain("safe to drop");
});
