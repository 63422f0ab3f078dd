import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findingsFile } from "../../src/collisions/compare/findings.ts";
import { ClaudeSession, ClaudeTerminal, call, khalaTool } from "../support/claude.ts";
import { repository } from "./repository.ts";

const read = (checkout) => call("Read", { file_path: join(checkout, "app.txt") });
const edit = (checkout, text) =>
  call("Edit", { file_path: join(checkout, "app.txt"), old_string: "line 20", new_string: text });

async function twoSessions(First = ClaudeSession) {
  const repo = repository();
  expect(repo.box.khala(repo.main, ["install", "claude"]).status).toBe(0);
  const options = { args: ["--allowedTools", "Edit", "Bash"] };
  const auth = await First.start(repo.box, repo.a, options);
  onTestFinished(() => auth.close());
  const db = await ClaudeSession.start(repo.box, repo.b, options);
  onTestFinished(() => db.close());
  await auth.turn("/khala auth add the login page");
  await db.turn("/khala db split the tables");
  return { ...repo, auth, db };
}

test("in Claude Code, both sessions are warned of a conflict, once and at no extra request", async () => {
  const { a, b, main, auth, db } = await twoSessions(ClaudeTerminal);
  const insight = { title: "Rows carry a tenant", body: "Every query needs it.", paths: ["app.txt"] };
  await db.turn(
    "edit by shell",
    call("Bash", { command: "perl -pi -e 's/line 20/db/' app.txt" }),
    khalaTool("share", insight),
  );
  const whenFound = async () => {
    const findings = () => readFileSync(findingsFile(join(main, ".git/khala/overlap")), "utf8");
    await expect.poll(findings, { timeout: 60_000 }).toContain('"conflict":true');
    return read(a);
  };
  const requests = await auth.turn("edit the file", read(a), edit(a, "auth"), whenFound, read(a));

  const warned = requests.filter(({ added }) => added.includes("Merge conflict ahead"));
  expect([requests.length, warned.length]).toEqual([5, 1]);
  expect(requests.slice(2, 4)).toContain(warned[0]);
  for (const fact of ["app.txt: you changed line 20; db changed line 20", "split the tables", "Rows carry a tenant"]) {
    expect(warned[0].added).toContain(fact);
  }
  await auth.waitFor("Khala: conflict with db in app.txt");
  const [first, second] = await db.turn("go on", read(b));
  expect(first.added).toContain("Merge conflict ahead with auth");
  expect(second.added).not.toContain("Merge conflict ahead");
});

test("in Claude Code, a claim stops a sibling's first edit and lets the second through", async () => {
  const { b, auth, db } = await twoSessions();
  const claimed = await auth.turn(
    "claim it",
    khalaTool("claim", { paths: ["*.txt"], reason: "Renumbering all lines" }),
  );
  expect(claimed[1].added).toContain("Claim on *.txt recorded");
  const content = () => readFileSync(join(b, "app.txt"), "utf8");
  const again = () => {
    expect(content()).toContain("line 20");
    return edit(b, "db's edit");
  };
  const requests = await db.turn("edit the file", read(b), edit(b, "db's edit"), again);
  expect(requests[2].added).toMatch(/auth has claimed \*\.txt.*Renumbering all lines/);
  expect(content()).toContain("db's edit");
});
