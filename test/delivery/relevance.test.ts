import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rules } from "../../src/delivery/rules.ts";
import { filler, occurrences, PROCESS_KINDS, project } from "../support/agents.ts";

const FILES = { "src/billing/invoice.ts": "a\n", "src/auth/login.ts": "b\n", "src/결제.ts": "c\n" };

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("what a briefing left out comes once, with the first touch of a file that it is about", () => {
    const { agent, share, byHand, root } = project(FILES);
    share("Given path", "Detail.", { paths: ["src/billing/invoice.ts"] });
    share("Whole folder", "Detail.", { paths: ["src/billing"] });
    share("In Hangul", "Detail.", { paths: ["src/결제.ts"] });
    byHand("### [10:00] db — Named by hand\n\nSee `invoice.ts` first.\n\n---\n");
    const wrong = share("Taken back", "Detail.", { paths: ["src/billing/invoice.ts"] });
    share("Moved on", "Detail.", { replaces: [wrong.id] });
    byHand(filler(300));
    const auth = agent("auth", { spawned });
    expect(auth.joined.context).not.toMatch(/Given path|Whole folder|Named by hand/);

    expect(auth.step({ read: ["src/auth/login.ts"] })).toEqual({});
    const { context } = auth.step({ read: [join(root, "src/billing/invoice.ts")] });
    const titles = ["Given path", "Whole folder", "Named by hand", "Taken back", "In Hangul"];
    expect(titles.map((title) => occurrences(context, title))).toEqual([1, 1, 1, 0, 0]);
    expect(auth.step({ edited: ["src/billing/invoice.ts"] })).toEqual({});
    expect(auth.step({ edited: ["src/결제.ts"] }).context).toContain("In Hangul");
  });

  test("a prompt brings what it matches strongly, once, and is stored nowhere", () => {
    const { agent, share, byHand, root } = project();
    share("Webhook signatures need the raw body", "Parsing JSON first breaks the webhook signature check.");
    byHand(filler(300));
    const auth = agent("auth", { spawned });
    expect(auth.prompt("please tidy up the readme")).toEqual({});
    expect(auth.prompt("why does the webhook signature check fail, zebra?").context).toContain("raw body");
    expect(auth.prompt("the webhook signature check still fails")).toEqual({});
    expect(storedText(root)).not.toContain("zebra");
  });

  test("an insight with no path is tied to the files that its author just edited", async () => {
    const { agent, khala } = project(FILES);
    const auth = agent("auth", { spawned });
    auth.step({ edited: ["src/auth/login.ts"] });
    await auth.tool("share", { title: "No path", body: "Detail." });
    await auth.tool("share", { title: "Names one", body: "See src/billing/invoice.ts." });
    expect(khala.insights().insights.map(({ paths }) => paths)).toEqual([
      ["src/auth/login.ts"],
      ["src/billing/invoice.ts"],
    ]);
  });
});

test("a briefing has all insights in full while they fit, then titles and a count", () => {
  const { khala, byHand } = project();
  byHand(filler(20));
  const small = khala.join("a");
  expect([occurrences(small.text, "> Detail"), small.omitted]).toEqual([20, 0]);
  expect(small.text).not.toContain("left out");

  byHand(filler(980, 20));
  const large = khala.join("b", "topic123x");
  expect(large.insights[0].title).toBe("Topic123x is settled");
  expect(large.insights.length).toBeGreaterThanOrEqual(20);
  expect(large.insights.length + large.omitted).toBe(1000);
  expect(large.text).toContain(`${large.omitted} more insights are left out`);
  expect(Buffer.byteLength(large.text)).toBeLessThanOrEqual(8000);
});

test("a briefing stays within its budget beside many long-winded sessions", () => {
  const { khala, byHand } = project();
  byHand(filler(100));
  for (let n = 0; n < 50; n++)
    khala.as(khala.join(`${"가".repeat(37)}${n}`, "나".repeat(170)).session).log("다".repeat(199));
  const { text, insights } = khala.join("나".repeat(40));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8000);
  expect(text).toMatch(/\d+ more live sessions/);
  expect(insights.length).toBeGreaterThan(10);
});

test.each(["tools", "shell"])("the rules for %s fit in 1,500 bytes", (channel) => {
  expect(Buffer.byteLength(rules(channel, "가".repeat(40)))).toBeLessThanOrEqual(1500);
});

test("uncommitted files lift the insights about them", () => {
  const { box, root, khala, share, byHand } = project(FILES);
  share("Totals are cents", "Detail.", { paths: ["src/billing/invoice.ts"] });
  byHand(filler(300));
  box.write(root, { "src/billing/invoice.ts": "changed\n" });
  expect(khala.join("work").insights[0].title).toBe("Totals are cents");
});

test("recall pages through everything, filters, and finds by id", async () => {
  const { agent, share, byHand, khala } = project(FILES);
  const { id } = share("Totals are cents", "Detail.", { paths: ["src/billing/invoice.ts"] });
  byHand(filler(120));
  khala.as("db").log("Reindexed the warehouse");
  const auth = agent("auth");
  const pages = [];
  for (let offset = 0; offset !== undefined; offset = pages.at(-1).match(/with offset (\d+)/)?.[1]) {
    pages.push((await auth.tool("recall", { offset })).text);
  }
  expect(new Set(pages.join().match(/^\[\w{8}\]/gm)).size).toBe(121);
  for (const filter of [{ query: id }, { path: "src/billing" }, { session: "db" }, { days: 1 }]) {
    expect((await auth.tool("recall", filter)).text.match(/^\[\w{8}\]/gm)).toEqual([`[${id}]`]);
  }
  expect((await auth.tool("recall", { query: "warehouse" })).text).toBe("Nothing found.");
  expect((await auth.tool("recall", { query: "warehouse", stream: true })).text).toContain("Reindexed the warehouse");
});

test("insights are marked when old, when a file is gone, and until their work is in the reader's history", async () => {
  const { agent, box, root, share, byHand } = project(FILES);
  const worktree = box.worktree(root, "feature");
  byHand('### [10:00] db — Ancient\n\nDetail.\n\n<!-- khala {"at":"2020-01-01T10:00:00Z"} -->\n\n---\n');
  share("Login moved", "See src/auth/login.ts.");
  rmSync(join(root, "src/auth/login.ts"));
  box.write(worktree, { "new.ts": "new\n" });
  await agent("ui", { cwd: worktree }).tool("share", { title: "Added a module", body: "See new.ts." });

  const auth = agent("auth");
  expect(auth.joined.context).toMatch(/years ago; old, check it\n> Ancient/);
  expect(auth.joined.context).toContain("file gone: src/auth/login.ts\n> Login moved");
  expect(auth.joined.context).toContain("from branch feature, may not be in your tree\n> Added a module");
  box.git(worktree, "add", "-A");
  box.git(worktree, "commit", "-m", "Add a module");
  box.git(root, "merge", "feature");
  expect(auth.command("").context).toContain("about new.ts\n> Added a module");
});

test("a file named at the end of a long prompt brings its insights, and its name is not stored", () => {
  const { agent, share, byHand, root } = project(FILES);
  share("Totals are cents", "Detail.", { paths: ["src/billing/invoice.ts"] });
  byHand(filler(300));
  const prompt = `${"log line\n".repeat(2000)} fix src/billing/invoice.ts and docs/zebra.md`;
  expect(agent("auth").prompt(prompt).context).toContain("Totals are cents");
  expect(storedText(root)).not.toContain("zebra");
});

test("what a flood of news left out comes with a file that was read before", () => {
  const { agent, share, byHand } = project(FILES);
  byHand(filler(100));
  const auth = agent("auth");
  auth.step({ read: ["src/auth/login.ts"] });
  for (let n = 0; n < 30; n++) share(`Login ${n}`, "x ".repeat(150), { paths: ["src/auth/login.ts"] });
  byHand(filler(200, 100));
  const briefing = auth.step();
  expect(briefing.notice).toContain("and 229 more");
  const later = [1, 2, 3].map(() => auth.step({ read: ["src/auth/login.ts"] }).context);
  expect(occurrences([briefing.context, ...later].join(), "> Login")).toBe(30);
});

test("one long insight by hand does not keep the others from being shown in full", () => {
  const { khala, byHand } = project();
  byHand(`${filler(40)}### [10:00] db — Long\n\n${"word ".repeat(800)}\n\n---\n`);
  const { text } = khala.join("a");
  expect(text).toContain('"Long"');
  expect(occurrences(text, "> Detail")).toBeGreaterThan(5);
});

function storedText(root) {
  const entries = [".khala", ".git/khala"].flatMap((name) =>
    readdirSync(join(root, name), { recursive: true, withFileTypes: true }),
  );
  return entries
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"))
    .join();
}
