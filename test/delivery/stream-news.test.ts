import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sameTask } from "../../src/delivery/same-task.ts";
import { occurrences, PROCESS_KINDS, project } from "../support/agents.ts";

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("a sibling's new task comes once, in a line, and only its latest", async () => {
    const { agent } = project();
    const auth = agent("auth", { spawned });
    const db = agent("db");
    expect(auth.step()).toEqual({});
    await db.tool("share", { task: "look around" });
    await db.tool("share", { task: "move users to UUIDs" });
    agent("ui restyle the header");
    const { context, notice } = auth.step();
    expect(context.split("\n").slice(2, -1)).toEqual([
      'db now works on "move users to UUIDs"',
      'ui now works on "restyle the header"',
    ]);
    expect([notice, auth.step(), auth.prompt()]).toEqual([undefined, {}, {}]);
    expect(agent("late", { spawned }).step()).toEqual({});
  });

  test("a message comes only if it names a file that the session has read or edited", () => {
    const { agent, khala, byHand, root } = project({ "src/pager.ts": "", "src/index.ts": "", NOTES: "" });
    const auth = agent("auth", { spawned });
    auth.step({ read: ["src/pager.ts", "NOTES"], edited: ["src/index.ts"] });
    for (const quiet of [
      "Fixed src/other.ts",
      "Cleaning src/",
      "Changed lib/pager.ts",
      "See docs/index.ts",
      "Paging works",
    ])
      khala.as("db").log(quiet);
    khala.as("auth").log("I changed src/pager.ts");
    expect(auth.step()).toEqual({});

    khala.as("db").log("About to change next() in pager.ts");
    khala.as("db").log("Rewrote NOTES.");
    byHand('{"t":"now","s":"ui","m":"`src/index.ts` exports Header, password=hunter2secret"}\n', "stream.jsonl");
    const { context } = auth.step();
    expect(
      ["next() in pager.ts", "Rewrote NOTES", "exports Header", "hunter2"].map((part) => occurrences(context, part)),
    ).toEqual([1, 1, 1, 0]);
    const file = join(root, ".khala/stream.jsonl");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("\n", "\r\n"));
    expect(auth.step()).toEqual({});
  });

  test("a changed manifest is news to the others", () => {
    const { agent } = project();
    const auth = agent("auth", { spawned });
    agent("db").step({ edited: ["package.json"] });
    expect(auth.step().context).toContain("Changed dependency manifest: package.json");
    expect(auth.step()).toEqual({});
  });

  test("two live sessions with one task are both told, once, the newcomer in its briefing", async () => {
    const { agent } = project();
    const auth = agent("auth fix the login redirect (SHOP-12)", { spawned });
    const db = agent("db SHOP-12", { spawned });
    expect(db.joined.notice).toContain("auth also works on SHOP-12");
    expect(db.joined.context).toMatch(/auth also works on SHOP-12.*<\/khala-reports>.*same work/s);
    expect(auth.step().context).toMatch(/db also works on SHOP-12.*<\/khala-reports>.*same work/s);
    await db.tool("share", { task: "SHOP-12: write the test first" });
    expect([auth.step().context, db.step().context ?? ""].join()).not.toContain("also works");
  });

  test("a subagent's insight reaches its parent and the other subagents, and not itself", async () => {
    const auth = project().agent("auth", { spawned });
    for (const id of ["one", "two"]) auth.send({ kind: "subagent-start" }, id);
    await auth.tool("share", { title: "Found by one", body: "Detail." }, "one");
    await auth.tool("share", { title: "Found by the parent", body: "Other detail." }).then(({ text }) => {
      expect(text).toMatch(/auth \(a subagent\).*Found by one/s);
    });
    const counts = (id) => {
      const { context } = auth.step({}, id);
      return ["Found by one", "Found by the parent"].map((title) => occurrences(context, title));
    };
    expect([counts("one"), counts("two"), counts(undefined)]).toEqual([
      [0, 1],
      [1, 1],
      [0, 0],
    ]);
  });

  test.for([[], ["--json"]])("so does one that it shares through the shell, with %j", (options) => {
    const { agent, box, root } = project();
    const auth = agent("auth", { spawned });
    for (const id of ["one", "two"]) auth.send({ kind: "subagent-start" }, id);
    const args = ["share", "Found by one", "Detail.", "--as", "auth", ...options];
    const command = { line: `khala ${args.join(" ")}`, failed: false, output: box.khala(root, args).stdout };
    const texts = [auth.step({ commands: [command] }, "one"), auth.step({}, "two"), auth.step(), auth.step()];
    expect(texts.map(({ context }) => occurrences(context, "Found by one"))).toEqual([0, 1, 1, 0]);
  });

  test("work in another repository is told once, and no insight about it is tied to this one's files", async () => {
    const { agent, box, khala } = project();
    const other = box.repo("other");
    const auth = agent("auth", { spawned });
    expect(
      auth.step({ edited: ["README.md"], read: [join(box.worktree(khala.project.place.root, "near"), "README.md")] }),
    ).toEqual({});
    const told = auth.step({ edited: [join(other, "README.md")] });
    expect([told.context, told.notice]).toEqual([
      expect.stringContaining(other),
      expect.stringContaining("covers only"),
    ]);
    expect(auth.step({ edited: [join(other, "next.md")] })).toEqual({});
    await auth.tool("share", { title: "The other service needs a token", body: "It refuses anonymous calls." });
    expect(khala.insights().insights[0].paths).toEqual([]);
  });
});

test("a briefing's stream lines are what sessions said, not bookkeeping", () => {
  const { agent, khala, byHand } = project({ "a.ts": "" });
  const [auth, db] = [agent("auth"), agent("db")];
  khala.as("db").log("The seed script needs Docker");
  auth.step({ read: ["a.ts"] });
  db.step({ edited: ["a.ts"] });
  khala.as("db").claim(["a.ts"]);
  khala.as("db").release();
  byHand('{"t":"09:00","s":"old","m":"Session joined. Working on: old"}\n', "stream.jsonl");
  const lines = agent("ui").joined.context.split("Recent stream, newest first:\n")[1].split("\n</khala")[0];
  expect(lines).toBe('db, just now: "The seed script needs Docker"');
});

test.each([
  ["Fix JIRA-12", "jira-12: the login loop", "JIRA-12"],
  ["fix #482", "Issue 482, wrong totals", "#482"],
  ["see https://example.com/shop/issues/7", "work on issue #7", "#7"],
  ["add rate limiting to the login endpoint", "Rate-limit the login endpoint", "words"],
  ["add dark mode", "implement dark mode toggle", "words"],
  ["fix the flaky pager test", "Fix the flaky pager test", "words"],
  ["Fix the failing tests", "fix failing tests.", "words"],
  ["finish ENG-12-login", "ENG-12", "ENG-12"],
  ["see gh-31", "bug 31", "#31"],
  ["ENG-12-login", "ENG-13-export", undefined],
  ["patch CVE-2024-1234 in lodash", "patch CVE-2024-9876 in axios", undefined],
  ["prices for claude-3-opus", "retries for claude-3-haiku", undefined],
  ["flaky cart test, attempt #2", "migrate the orders, step #2", undefined],
  ["continue", "continue", undefined],
  ["fix JIRA-12", "fix JIRA-123", undefined],
  ["login redirect, JIRA-12", "login redirect, JIRA-13", undefined],
  ["read UTF-8 logs", "UTF-8 names in the export", undefined],
  ["export invoices to CSV", "export invoices to PDF", undefined],
  ["add the login page", "add the signup page", undefined],
  ["fix the tests", "fix the bugs", undefined],
  ["auth", "auth middleware for the admin API", undefined],
])("the tasks %j and %j have in common: %s", (ours, theirs, sign) => {
  expect([sameTask(ours, theirs), sameTask(theirs, ours)]).toEqual([sign, sign]);
});
