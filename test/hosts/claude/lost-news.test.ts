import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Khala } from "../../../src/index.ts";
import { rosterOf } from "../../../src/sessions/roster.ts";
import { khalaTool } from "../../support/claude.ts";
import { requireProgram } from "../../support/fixture.ts";
import { count, world } from "./world.ts";

const TITLE = "Users moved to UUIDs";
const times = (request, title = TITLE) => count(request.all, `> ${title}`);

function changeHooks(home, change) {
  const file = join(home, ".claude/skills/khala/hooks/hooks.json");
  writeFileSync(file, change(readFileSync(file, "utf8")));
}

test.for(["with", "without"])(
  "after Esc, %s the mod, an insight and a correction come again, once",
  async (mod, context) => {
    requireProgram(context, "tmux");
    const { removeMod, terminal, share, sessions, read } = world();
    if (mod === "without") removeMod();
    const old = share("Ids are numbers");
    const auth = await terminal();
    await auth.turn("/khala auth");
    share(TITLE);
    share("Ids are strings", "--replaces", old.id);
    expect(times(await auth.interrupt("never mind"))).toBe(1);
    expect(sessions()[0].unread).toBe(2);

    await auth.turn("go on", read());
    const last = (await auth.turn("and on", read())).at(-1);
    expect([times(last), count(last.all, "no longer holds"), sessions()[0].unread]).toEqual([1, 1, 0]);
  },
);

test("after /rewind, what was taken back comes with the next prompt, and nothing else does", async (context) => {
  requireProgram(context, "tmux");
  const { terminal, share, sessions } = world();
  const auth = await terminal();
  await auth.turn("/khala auth");
  share("Kept in the conversation");
  await auth.turn("first");
  await auth.waitFor("Khala: auth, alone");
  share(TITLE);
  await auth.turn("second");
  await auth.rewind();
  await expect.poll(() => sessions()[0].unread, { timeout: 30_000 }).toBe(1);
  const [request] = await auth.turn("third");
  expect(request.all).not.toContain("second");
  expect([times(request), times(request, "Kept in the conversation")]).toEqual([1, 1]);
  expect(times((await auth.turn("fourth"))[0])).toBe(1);
});

test("without the mod, the transcript shows a rewind by the next step", async (context) => {
  requireProgram(context, "tmux");
  const { removeMod, terminal, share, read } = world();
  removeMod();
  const auth = await terminal();
  await auth.turn("/khala auth");
  share(TITLE);
  await auth.turn("second");
  await auth.rewind();
  // The client writes its transcript a moment late, which a real model's answer always outlasts.
  const requests = await auth.turn("third", () => sleep(2000).then(() => read()));
  expect(times(requests[1])).toBe(1);
});

test("news on a prompt that another hook blocks comes with the next one", async (context) => {
  requireProgram(context, "tmux");
  const { box, home, terminal, share, sessions } = world();
  const block = { type: "command", command: "if grep -q forbidden; then echo refused >&2; exit 2; fi" };
  box.write(home, { ".claude/settings.json": JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [block] }] } }) });
  const auth = await terminal();
  await auth.turn("/khala auth");
  share(TITLE);
  await auth.type("something forbidden");
  await auth.waitFor("blocked by hook");
  expect(sessions()[0].unread).toBe(1);
  auth.press("C-u");
  expect(times((await auth.turn("go on"))[0])).toBe(1);
  expect(times((await auth.turn("and on"))[0])).toBe(1);
});

test("news from a hook that timed out comes again, though later hooks of that prompt ran", async () => {
  const { home, root, session, share, read } = world();
  changeHooks(home, (text) => text.replaceAll('"timeout": 15', '"timeout": 4'));
  const auth = await session();
  await auth.turn("/khala auth");
  const { pid } = rosterOf(new Khala(root).project).live()[0].process;
  share(TITLE);
  process.kill(pid, "SIGSTOP");
  const wake = async () => {
    process.kill(pid, "SIGCONT");
    await sleep(2000);
    return read();
  };
  const [first] = await auth.turn("go on", wake);
  const [next] = await auth.turn("and on");
  expect([times(first), times(next)]).toEqual([0, 1]);
});

test("ordinary turns give each insight once, on a prompt, a step, parallel calls and a tool's answer", async () => {
  const { session, share, read } = world();
  const auth = await session();
  await auth.turn("/khala auth");
  const after = (title, step) => () => share(title) && step;
  share("On a prompt");
  await auth.turn(
    "go on",
    after("On a step", read()),
    after("On parallel calls", [read(), read(), read()]),
    after("On an answer", [khalaTool("share", { message: "Started" }), read()]),
    () => sleep(1000).then(() => read()),
  );
  await auth.turn("and on", read());
  const [last] = await auth.turn("once more");
  const titles = ["On a prompt", "On a step", "On parallel calls", "On an answer"];
  expect(titles.map((title) => times(last, title))).toEqual([1, 1, 1, 1]);
  expect(count(last.all, "Khala shares what")).toBe(1);
});
