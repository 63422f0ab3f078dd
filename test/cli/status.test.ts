import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { widthOf } from "../../src/cli/screens/columns.ts";
import { sandbox } from "../support/fixture.ts";

function project(name = "shop") {
  const box = sandbox();
  const root = box.repo(name, { "user.ts": "a\nb\nc\nd\n" });
  const text = (args: string[], env = {}) => box.khala(root, args, { env }).stdout;
  return { box, root, text, khala: (...args: string[]) => box.json(root, ...args) };
}

test("a bare khala shows sessions, claims, conflicts and the latest insights", () => {
  const { box, root, text, khala } = project();
  const [auth, db] = ["login", "tables"].map((branch) => box.worktree(root, branch));
  box.json(auth, "join", "auth", "Add the login page");
  box.json(db, "join", "결제", "결제 모듈 정리");
  box.json(db, "claim", "db", "--as", "결제");
  box.write(db, { "user.ts": "a\nx\nc\nd\n" });
  khala("claim", "docs", "--as", "me");
  const old = khala("share", "Amounts are floats", "Round them.", "--as", "auth");
  const { id } = khala("share", "Amounts are cents", "Divide by 100.", "--replaces", old.id, "--as", "auth");
  box.write(auth, { "user.ts": "a\nB\nC\nd\n" });

  expect(text([]).replace(/\d+ minutes? ago$/m, "just now")).toBe(`shop · 2 live sessions · 1 insight

  SESSION  HOST  BRANCH  PRESENCE  UNREAD
● auth     cli   login   active         0
    Add the login page
● 결제     cli   tables  active         1
    결제 모듈 정리
    claims db
  me claims docs

Conflicts
▲ user.ts
    auth at lines 2-3 · 결제 at line 2; auth to resolve

Latest insights
  ${id}  auth  Amounts are cents  just now
`);
  expect(text(["status", "--line"])).toBe("Khala: auth, 결제 (1 unread) · 1 conflict\n");
  expect(khala("status")).toMatchObject({
    sessions: [
      { name: "auth", host: "cli", branch: "login", task: "Add the login page", presence: "active", unread: 0 },
      { name: "결제", unread: 1, claims: ["db"] },
    ],
    conflicts: [{ path: "user.ts", sessions: ["auth", "결제"], conflict: true }],
    insights: [{ id }],
  });
});

test("a conflict is still shown once its sessions have ended, but not one between worktrees that nobody joined", () => {
  const { box, root, khala } = project();
  for (const name of ["auth", "db"]) {
    const tree = box.worktree(root, name);
    box.json(tree, "join", name);
    box.write(tree, { "user.ts": `${name}\n` });
    box.git(tree, "commit", "-qam", "Work");
    box.json(tree, "leave", "--as", name);
  }
  for (const name of ["one", "two"]) box.write(box.worktree(root, name), { "notes.txt": `${name}\n` });
  expect(khala("status").conflicts).toMatchObject([{ path: "user.ts", sessions: ["[auth]", "[db]"] }]);
  box.git(root, "merge", "auth");
  expect(khala("status").conflicts).toMatchObject([{ path: "user.ts", sessions: ["[db]", "[main]"] }]);
});

test("the longest of everything fits 80 columns, and stays aligned", () => {
  const { box, root, text, khala } = project("가".repeat(60));
  box.git(root, "checkout", "-q", "-b", `feature/${"긴".repeat(50)}`);
  const names = ["가".repeat(40), "b".repeat(40), "c", "d".repeat(30), "e".repeat(30)];
  for (const name of names) khala("join", name, "👩‍👩‍👧 일 ".repeat(20));
  khala("claim", "폴더".repeat(40), "--as", "c");
  khala("share", "제목".repeat(50), "본문", "--as", names[0]);
  khala("leave", "--as", names[1]);

  const lines = text(["status"]).split("\n");
  expect(Math.max(...lines.map(widthOf))).toBe(80);
  const rows = lines.filter((line) => /^[●○·] |SESSION/.test(line));
  expect(rows.map(widthOf)).toEqual(Array(6).fill(widthOf(rows[0])));
  expect(rows[5]).toMatch(/^· b+… +cli .* gone, .*-$/);
  const line = text(["status", "--line"]).trimEnd();
  expect(widthOf(line)).toBeLessThanOrEqual(80);
  expect(line).toMatch(/ \+\d$/);
});

test("colour yields to NO_COLOR, and no text brings escapes of its own", () => {
  const { text, khala } = project();
  khala("join", "auth", "\x1b]0;owned\x07");
  khala("share", "\x1b[2JWiped", "Body.", "--as", "auth");
  expect(text(["status"], { FORCE_COLOR: "1" })).toContain("\x1b[32m●");
  const plain = text(["status"], { FORCE_COLOR: "1", NO_COLOR: "1" });
  expect(plain).toContain("\\x1b[2JWiped");
  expect(plain).not.toContain("\x1b");
});

test("the line puts the agent session that runs it first", () => {
  const { box, root, text, khala } = project();
  const env = { CLAUDE_CODE_SESSION_ID: "one" };
  khala("join", "auth");
  box.khala(root, ["join", "db"], { env });
  expect(text(["status", "--line"], env)).toBe("Khala: db*, auth\n");
});

test("where Khala is not in use it says how to begin, the line is empty, and nothing is created", () => {
  const { root, text } = project();
  expect(text([])).toContain("/khala NAME");
  expect(text(["status", "--line"])).toBe("");
  expect([".khala", ".git/khala"].filter((path) => existsSync(join(root, path)))).toEqual([]);
});
