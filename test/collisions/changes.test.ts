import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changesTool } from "../../src/tools/changes.ts";
import { runTool } from "../../src/tools/tools.ts";
import { numbered, repository } from "./repository.ts";
import { joinedByCommand, session } from "./sessions.ts";

test("changes gives a session's work, committed or not, without the main line's", () => {
  const { a, b, box, commit, edit, git, main } = joinedByCommand();
  edit(main, 40, "on main");
  commit(main);
  git(a, "merge", "main");
  edit(a, 3, "committed");
  commit(a);
  box.write(a, { "src/new.txt": "untracked\n", "CHANGELOG.md": "- news\n" });
  edit(b, 1, "by db", "other.txt");

  const { changes } = box.json(b, "changes", "--as", "db");
  expect(changes).toMatchObject([{ session: "auth", paths: ["CHANGELOG.md", "app.txt", "src/new.txt"] }]);
  expect(changes[0].diff.match(/^\+\w.*|^\+- .*/gm)).toEqual(["+committed", "+untracked", "+- news"]);
  expect(
    box
      .json(main, "changes")
      .changes.map(({ session }) => session)
      .sort(),
  ).toEqual(["auth", "db"]);
  expect(box.json(b, "changes", "auth", "--path", "src").changes[0].paths).toEqual(["src/new.txt"]);
  expect(box.khala(main, ["changes", "db"]).stdout).toMatch(/^diff --git a\/other\.txt[\s\S]*\n\+by db\n/);
  expect(box.khala(main, ["changes", "cart"])).toMatchObject({ status: 1, stderr: expect.stringContaining("auth") });
});

test("the main line's name also stands for a person's edits in the main checkout", () => {
  const { a, box, edit, main } = joinedByCommand();
  for (const checkout of [a, main]) edit(checkout, 20, checkout === a ? "auth" : "a person");
  expect(box.json(a, "news", "--as", "auth").text).toContain("khala changes main");
  expect(box.json(a, "changes", "main").changes).toMatchObject([{ diff: expect.stringContaining("+a person") }]);
});

test("secrets are redacted, and files named like them are withheld under any new name", () => {
  const { a, b, box } = repository({ "old.pem": numbered(9, "private") });
  for (const [checkout, name] of [
    [a, "auth"],
    [b, "db"],
  ])
    box.json(checkout, "join", name);
  box.write(a, { ".env": "NAME=private\n", "code.js": 'const password = "hunter2hunter2";\n\x1b[2J\n' });
  renameSync(join(a, "old.pem"), join(a, "plain.txt"));
  const [{ diff, withheld }] = box.json(b, "changes", "auth").changes;
  expect(withheld.sort()).toEqual([".env", "old.pem", "plain.txt"]);
  expect(diff).toContain("+const password = ");
  for (const hidden of ["private", "hunter2", "\x1b"]) expect(diff).not.toContain(hidden);
});

test("the tool pages a long diff, quoted, and every line is on one page", async () => {
  const { a, b, box } = repository();
  const [, db] = [session(a, "auth"), session(b, "db")];
  box.write(a, { "long.txt": numbered(700, "a rather long") });
  const pages = [];
  for (let isLast = false; !isLast; ) {
    const { text } = await runTool(db.hub, db.caller, changesTool, { page: pages.length + 1 });
    expect(Buffer.byteLength(text)).toBeLessThan(8000);
    isLast = !text.includes(`\`page: ${pages.push(text) + 1}\``);
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(
    pages
      .join("\n")
      .match(/(?<=^> \+)a rather.*\n/gm)
      .join(""),
  ).toBe(numbered(700, "a rather long"));
  expect(await runTool(db.hub, db.caller, changesTool, { page: 99 })).toMatchObject({ isError: true });
});
