import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { repository } from "./repository.ts";
import { session } from "./sessions.ts";

// An edit counts where its file lies, and a checkout is one checkout wherever it is mounted.

test("an edit in the main checkout from a worktree meets its claims, and is put down to the editor", async () => {
  const { a, b, main, edit } = repository();
  const [auth, lead, db] = [session(a, "auth"), session(main, "lead"), session(b, "db")];
  await lead.claim({ paths: ["app.txt"], reason: "Renumbering" });
  const file = join(main, "app.txt");
  expect(auth.beforeEdit(file)).toContain("lead has claimed app.txt");

  edit(main, 20, "auth");
  expect(auth.edited(file).context).toContain(`You edited app.txt in the main checkout ${main}, the checkout of lead`);
  expect(lead.ran("npm test").context).toMatch(/auth \(.*\), which works in another checkout, edited app.txt in yours/);
  edit(b, 20, "db");
  expect(await db.afterCheck()).toContain("Merge conflict ahead with auth");
  expect(await lead.afterCheck()).toBeUndefined();
  expect(await new Khala(a).overlaps()).toMatchObject({
    overlaps: [{ sessions: ["auth", "db"], conflict: true, live: true, resolver: "db" }],
    changes: [
      { session: "auth", paths: ["app.txt"] },
      { session: "lead", paths: [] },
      { session: "db", paths: ["app.txt"] },
    ],
  });
});

test("once such an edit is undone, the file's next change is its checkout's again", async () => {
  const { a, b, main, edit, git } = repository();
  const [auth, , db] = [session(a, "auth"), session(main, "lead"), session(b, "db")];
  edit(main, 20, "auth");
  auth.edited(join(main, "app.txt"));
  git(main, "restore", "app.txt");
  await db.afterCheck();
  for (const checkout of [main, b]) edit(checkout, 20, checkout);
  expect(await db.afterCheck()).toContain("Merge conflict ahead with lead");
});

test("a worktree inside the main checkout is a checkout of its own", async () => {
  const { main, edit, git } = repository();
  const inner = join(main, ".claude/worktrees/inner");
  git(main, "worktree", "add", "-q", inner);
  const [lead, db] = [session(main, "lead"), session(inner, "db")];
  await db.claim({ paths: ["app.txt"] });
  expect(lead.beforeEdit(".claude/worktrees/inner/app.txt")).toContain("db has claimed app.txt");
  for (const checkout of [main, inner]) edit(checkout, 20, checkout);
  lead.edited("app.txt", ".claude/worktrees/inner/app.txt");
  expect((await new Khala(main).overlaps()).overlaps).toMatchObject([
    { sessions: ["[inner]", "lead"], conflict: true },
  ]);
});

test("the main checkout under another path is the same checkout", () => {
  const { a, b, box, main, edit, git } = repository();
  for (const worktree of [a, b]) git(main, "worktree", "remove", worktree);
  const hook = (cwd, session_id, payload) =>
    box.khala(cwd, ["hook", "claude"], { input: JSON.stringify({ session_id, cwd, ...payload }) }).stdout;
  const work = (cwd, name, line) => {
    hook(cwd, name, { hook_event_name: "UserPromptExpansion", command_name: "khala", command_args: name });
    edit(cwd, line, name);
    const tool_calls = [{ tool_name: "Edit", tool_input: { file_path: "app.txt" }, tool_response: "Done" }];
    return hook(cwd, name, { hook_event_name: "PostToolBatch", tool_calls });
  };
  work(main, "auth", 5);
  // As in a container, where the host's path does not exist.
  const mounted = join(box.dir, "workspace");
  renameSync(main, mounted);
  expect(work(mounted, "db", 30)).toContain("has uncommitted changes in this same checkout");
  expect(box.json(mounted, "overlaps")).toMatchObject({
    overlaps: [{ sessions: ["auth", "db"], kind: "checkout" }],
    skipped: [],
  });
});

test("a linked worktree under another path is the same checkout", () => {
  const { a, b, box, edit } = repository();
  box.json(a, "join", "auth");
  box.json(b, "join", "ui");
  const mounted = join(box.dir, "workspace");
  renameSync(a, mounted);
  box.json(mounted, "join", "db");
  for (const checkout of [mounted, b]) edit(checkout, 20, checkout);
  expect(box.json(mounted, "overlaps")).toMatchObject({ overlaps: [{ sessions: ["auth", "db", "ui"] }], skipped: [] });
});
