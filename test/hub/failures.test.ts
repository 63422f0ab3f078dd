import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { logError, loggedErrors, VITAL_JOBS } from "../../src/store/error-log.ts";
import { PROCESS_KINDS, project } from "../support/agents.ts";

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("delivery that keeps failing is told to the user once, and doctor shows why", () => {
    const { agent, share, root, box } = project();
    const auth = agent("auth", { spawned });
    const stranger = agent(undefined, { spawned });
    share("First");
    auth.prompt();
    rmSync(join(root, ".khala/insights.md"));
    mkdirSync(join(root, ".khala/insights.md"));
    const replies = Array.from({ length: 6 }, () => auth.step());
    expect(replies.filter(({ context }) => context)).toEqual([]);
    expect(replies.flatMap(({ notice }) => notice ?? [])).toEqual([
      expect.stringMatching(/^Khala keeps failing to deliver news: .*insights\.md.*khala doctor/),
    ]);
    expect(stranger.prompt()).toEqual({});
    expect(box.khala(root, ["doctor"]).stdout).toMatch(/could not deliver news \(6 times.*insights\.md/);
  });

  test("checks that keep failing in any process are told at the next prompt, once", () => {
    const { agent, khala } = project();
    const auth = agent("auth", { spawned });
    logError(khala.project.place, VITAL_JOBS.compare, new Error("git broke"));
    expect(auth.prompt()).toEqual({});
    for (const attempt of [2, 3]) logError(khala.project.place, VITAL_JOBS.compare, new Error(`git broke ${attempt}`));
    expect(auth.prompt().notice).toContain("keeps failing to check for conflicts: git broke 3");
    expect(auth.prompt()).toEqual({});
  });
});

test("the error log is small, private and redacted, however much goes wrong", () => {
  const { agent, khala } = project();
  agent("auth");
  const { place } = khala.project;
  for (let n = 0; n < 200; n++)
    logError(place, "test", new Error(`${n} DB_PASSWORD=hunter2secret \x1b[31m${"x ".repeat(5000)}`));
  const file = join(place.state, "errors.json");
  expect(readFileSync(file, "utf8")).not.toMatch(/hunter2|\\u001b/);
  expect(statSync(file).size).toBeLessThan(32 * 1024);
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(loggedErrors(place).at(-1).message).toMatch(/^199 /);
});
