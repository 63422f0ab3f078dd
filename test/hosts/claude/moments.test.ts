import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolUse } from "../../../src/hosts/claude/tool-calls.ts";
import { call } from "../../support/claude.ts";
import { count, world } from "./world.ts";

const allowed = { args: ["--allowedTools", "Bash", "Write"] };

test("an insight left out of the briefing comes once, when its file is first read", async () => {
  const { box, root, session, read } = world({ "README.md": "A project\n", "src/ledger.ts": "export {};\n" });
  const block = (title, body) => `### [09:00] db — ${title}\n\n${body}\n\n---\n\n`;
  const filler = Array.from({ length: 300 }, (_, n) => block(`Login note ${n}`, `The login form has field ${n}.`));
  const old = block("Amounts are integers", "In src/ledger.ts money is counted in cents.");
  box.write(root, { ".khala/insights.md": old + filler.join("") });
  const auth = await session();
  await auth.turn("/khala auth the login form");
  const requests = await auth.turn("continue", read(), read("src/ledger.ts"), read("src/ledger.ts"));
  expect(requests.map(({ all }) => count(all, "counted in cents"))).toEqual([0, 0, 1, 1]);
});

test("a correction names what no longer holds, ahead of other news", async () => {
  const { session, share } = world();
  const { id } = share("The port is 3000");
  const auth = await session();
  await auth.turn("/khala auth");
  share("Users moved to UUIDs");
  share("The port is 4000", "--replaces", id);
  const [{ added }] = await auth.turn("go on");
  expect(added).toMatch(new RegExp(`${id}.*port is 3000.*no longer holds.*port is 4000.*UUIDs`, "s"));
});

test("a failing command that now passes brings one reminder, in a request made anyway", async () => {
  const { root, session } = world({ "check.sh": "test -e fixed\n" });
  const auth = await session(root, allowed);
  await auth.turn("/khala auth");
  const check = call("Bash", { command: "sh check.sh" });
  const fix = call("Write", { file_path: join(root, "fixed"), content: "" });
  const requests = await auth.turn("fix it", check, fix, check, check);
  expect(requests.map(({ added }) => /Khala.*share/s.test(added))).toEqual([false, false, false, true, false]);
});

test("the first edit inside a sibling's claim is stopped with the reason, and the second goes through", async () => {
  const { box, root, session } = world();
  box.json(root, "join", "db");
  box.json(root, "claim", "schema.sql", "--as", "db");
  const auth = await session(root, allowed);
  await auth.turn("/khala auth");
  const write = (content) => call("Write", { file_path: join(root, "schema.sql"), content });
  const [, stopped] = await auth.turn("edit", write("first"), write("second"));
  expect(stopped.added).toMatch(/db.*claim|claim.*db/s);
  expect(readFileSync(join(root, "schema.sql"), "utf8")).toBe("second");
});

test("the client's words for a call that was refused or is still running are not taken for an outcome", async () => {
  const { box, home, root, session } = world();
  const permissions = { allow: ["Bash(sh *)"], deny: ["Bash(make clean)", "Edit(**/locked.txt)"] };
  box.write(home, { ".claude/settings.json": JSON.stringify({ permissions }) });
  const calls = [
    ...["make", "make a && make b", "make clean", "echo $(make) > out", "touch a"].map((command) =>
      call("Bash", { command }),
    ),
    call("Bash", { command: "sh -c true", run_in_background: true }),
    ...["locked.txt", "new.txt"].map((name) => call("Write", { file_path: join(root, name), content: "" })),
    call("Read", { file_path: join(root, "missing.txt") }),
  ];
  const [, ...results] = await (await session()).turn("try", ...calls);
  const batch = calls.map(({ name, input }, n) => ({
    tool_name: name,
    tool_input: input,
    tool_response: results[n].added,
  }));
  expect(toolUse(batch, root)).toEqual({ read: [], edited: [], commands: [] });
});
