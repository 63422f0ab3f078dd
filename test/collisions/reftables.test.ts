import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";
import { useRecentGit } from "../support/recent-git.ts";

test("with reftables, conflicts are found, and a stopped cherry-pick is known", (context) => {
  const box = sandbox();
  useRecentGit(context, box);
  box.env.GIT_DEFAULT_REF_FORMAT = "reftable";
  const main = box.repo();
  const [a, b] = ["a", "b"].map((name) => box.worktree(main, name));
  for (const [checkout, name] of [
    [a, "auth"],
    [b, "db"],
  ]) {
    box.json(checkout, "join", name);
    box.write(checkout, { "README.md": `${name}\n` });
    box.git(checkout, "commit", "-qam", name);
  }
  expect(box.json(a, "overlaps")).toMatchObject({
    overlaps: [{ sessions: ["auth", "db"], conflict: true }],
    skipped: [],
  });
  expect(() => box.git(b, "cherry-pick", "a")).toThrow();
  expect(box.json(a, "overlaps").skipped).toEqual([{ checkout: b, reason: "a cherry-pick is in progress" }]);
  const { status, stdout } = box.khala(b, ["merge", "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ operation: "cherry-pick", conflicts: ["README.md"] });
});
