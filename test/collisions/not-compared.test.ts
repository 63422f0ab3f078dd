import { expect, test } from "vitest";
import { failingGit } from "./failing-git.ts";
import { repository } from "./repository.ts";
import { joinedByCommand, session } from "./sessions.ts";

test("a folder of dependencies that nobody has ignored is left out alone, and that is said", () => {
  const { a, b, box } = joinedByCommand();
  box.write(a, Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`vendor/${n % 50}/${n}`, ""])));
  for (const checkout of [a, b]) box.write(checkout, { "src/new.txt": checkout });
  const { text } = box.json(b, "news", "--as", "db");
  expect(text).toContain("Merge conflict ahead with auth");
  expect(text).toContain("- auth: it has over 5000 untracked files, so those in vendor/ were left out.");
});

test("a sibling's stopped rebase is said once, and not to the sibling", async () => {
  const { a, b, main, edit, commit, git } = repository();
  for (const checkout of [b, main]) {
    edit(checkout, 20, checkout);
    commit(checkout);
  }
  expect(() => git(b, "rebase", "main")).toThrow();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  expect(await auth.afterCheck()).toContain("- db: a rebase is in progress.");
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
});

test("where git cannot list the worktrees, that is said in place of No overlaps", (context) => {
  const { a, b, box, edit } = repository();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  const { stdout, stderr } = box.khala(a, ["overlaps"], { env: failingGit(context, box, "worktree list") });
  expect(stdout).not.toContain("No overlaps");
  expect(stderr).toContain("git cannot list the worktrees: broken");
});
