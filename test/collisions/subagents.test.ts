import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { count, world } from "../hosts/claude/world.ts";
import { call, say } from "../support/claude.ts";
import { numbered, repository } from "./repository.ts";
import { session } from "./sessions.ts";

test("subagents in worktrees of their own each hear of the other, and so does their parent", async () => {
  const { a, b, box, main, edit } = repository();
  const lead = session(main, "lead");
  const step = (agent, cwd, edited = []) =>
    lead.hub.handle({ ...lead.caller, agent, cwd }, { kind: "after-tools", read: [], edited, commands: [] }).context;
  for (const checkout of [a, b]) {
    edit(checkout, 20, checkout);
    step(checkout, checkout, ["app.txt"]);
  }
  expect((await new Khala(main).overlaps()).overlaps).toMatchObject([
    { sessions: ["lead/worktree-a", "lead/worktree-b"], conflict: true, live: true },
  ]);
  expect(step(a, a)).toContain("Merge conflict ahead with lead/worktree-b");
  const { context, notice } = lead.step();
  expect(context).toContain("For your subagent lead/worktree-b, in its own worktree: Merge conflict ahead");
  expect(notice).toContain("conflict with lead/worktree-a in app.txt");
  expect(step(b, b)).toContain("Merge conflict ahead with lead/worktree-a");
  expect([step(a, a), step(b, b), lead.step().context]).toEqual([undefined, undefined, undefined]);
  expect(box.json(main, "status").sessions.map(({ name }) => name)).toEqual([
    "lead",
    "lead/worktree-a",
    "lead/worktree-b",
  ]);
});

test('in Claude Code, two subagents with isolation: "worktree" edit one line, and it is told', async () => {
  const { box, root, session, sessions } = world({ "app.txt": numbered(40) });
  const lead = await session(root, { args: ["--allowedTools", "Edit", "Read", "Agent"] });
  await lead.turn("/khala lead");
  const folder = join(root, ".claude/worktrees");
  const known = [];
  const file = () => {
    known.push(...readdirSync(folder).filter((name) => !known.includes(name)));
    return join(folder, known.at(-1), "app.txt");
  };
  const read = () => call("Read", { file_path: file() });
  const delegate = (text) => [
    call("Agent", { description: text, prompt: text, isolation: "worktree", run_in_background: false }),
    read,
    () => call("Edit", { file_path: file(), old_string: "line 20", new_string: text }),
  ];
  const afterCheck = () => box.json(root, "overlaps") && read();
  const requests = await lead.turn(
    "delegate",
    ...[...delegate("first"), say("Done with the first.")],
    ...[...delegate("second"), afterCheck, say("Done with the second.")],
  );
  const [first, second] = known.map((name) => `lead/${name}`);
  const [subagent, parent] = requests.slice(-2);
  expect(count(subagent.all, `Merge conflict ahead with ${first}`)).toBe(1);
  expect(parent.added).toContain(
    `For your subagent ${second}, in its own worktree: Merge conflict ahead with ${first}`,
  );
  expect(
    sessions()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["lead", first, second].sort());
  expect(box.khala(root, ["overlaps", "--exit-code"]).status).toBe(1);
  expect(parent.added).toContain(`run \`khala resolve\` in its worktree (${join(folder, known[1])})`);
  expect(parent.added).not.toContain("yours to settle");
  expect(box.json(join(folder, known[1]), "resolve").conflicts).toEqual(["app.txt"]);
});
