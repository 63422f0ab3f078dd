import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { filler, occurrences, PROCESS_KINDS, project } from "../support/agents.ts";

const ADVICE = "Start yours with PORT=0.";
const printed = (output) => ({ commands: [{ line: "npm start 2>&1 | tail", failed: false, output }] });
const IN_USE = printed("Error: listen EADDRINUSE: address already in use :::3000\nprivate-words-of-the-output");

afterEach(() => vi.useRealTimers());

describe.for(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  function crowded(others = 300) {
    const world = project();
    const { id } = world.share("EADDRINUSE means that a sibling's server is up", ADVICE);
    world.byHand(filler(others));
    return { ...world, id, auth: world.agent("auth", { spawned }) };
  }

  test.for([
    ["left out", 300, 0],
    ["gave by title", 30, 1],
  ])("an error brings an insight that the briefing %s, once", ([, others, titles]) => {
    const { auth } = crowded(others);
    expect(occurrences(auth.joined.context, "EADDRINUSE")).toBe(titles);
    expect(auth.joined.context).not.toContain(ADVICE);
    expect(auth.step(printed("12 files compiled, no errors")).context).toBeUndefined();
    const { context } = auth.step(IN_USE);
    expect(context).toContain("Earlier insights that name an error in your command's output:");
    expect(occurrences(context, ADVICE)).toBe(1);
    expect(auth.step(IN_USE).context).toBeUndefined();
  });

  test("a withdrawn insight stays away, and its replacement comes", () => {
    const { id, share, byHand, agent } = crowded(0);
    share("EADDRINUSE comes from the debugger", "Close it.", { replaces: [id] });
    byHand(filler(300));
    const { context } = agent("web", { spawned }).step(IN_USE);
    expect(context).toContain("Close it.");
    expect(context).not.toContain(ADVICE);
  });

  test("an unread insight comes as news only", () => {
    const { auth, share } = crowded();
    share("EMFILE is harmless", "Raise the limit.");
    expect(occurrences(auth.step(printed("Error: EMFILE: too many open files")).context, "Raise the limit.")).toBe(1);
  });

  test("one that was given in full gets a line if that is long ago, once", () => {
    const { auth, id } = crowded(0);
    expect(auth.joined.context).toContain(ADVICE);
    expect(auth.step(IN_USE).context).toBeUndefined();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31 * 60_000 });
    const { context } = auth.step(IN_USE);
    expect(context).toContain(`names an error in your command's output: [${id}] db`);
    expect(context).not.toContain(ADVICE);
    expect(auth.step(IN_USE).context).toBeUndefined();
  });

  test("the output is stored nowhere", () => {
    const { auth, box } = crowded();
    expect(auth.step(IN_USE).context).toContain(ADVICE);
    const files = readdirSync(box.dir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join();
    expect(stored).toContain('"shown"');
    expect(stored).not.toContain("private-words");
  });
});
