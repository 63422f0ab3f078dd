import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Action, type ModelRequest, type Step, SUBAGENT_TASK } from "../support/clients/model.ts";
import { BIN } from "../support/sandbox.ts";
import { drivers, GAPS } from "./contract.ts";
import { bodyOf, copies, ON_AN_ERROR, Stage } from "./stage.ts";

/** With what a shell, and the hosts' own command templates, would expand or run. */
const TASK = "fix bob's sign-in & $HOME $1 !`touch ran` !{touch ran}";
const WARNING = "Merge conflict ahead with scout";

// One run of a client takes seconds, so each host runs one script and the cases look at what its model was sent.
describe.for(drivers.map((driver) => [driver.name, driver] as const))("%s", ([host, driver]) => {
  let stage: Stage;
  let first: ModelRequest;
  let resumed: ModelRequest[];
  let subagent: ModelRequest[];
  let whenStopped: string;
  let claims: object[];
  let cwd: string;
  /** The request that follows each step. */
  const after: Record<string, ModelRequest> = {};

  beforeAll(async () => {
    stage = new Stage();
    stage.crowd("Rounding happens per line", "billing/tax.txt");
    stage.khala("join", "scout");
    stage.share("The sign-in needs a token");
    const client = await stage.client(driver);
    cwd = client.cwd;
    const file = (name: string) => join(cwd, name);
    writeFileSync(file("server.js"), 'console.log("Error: listen EADDRINUSE: address already in use");\n');
    const meanwhile = (deed: () => unknown, action: Action) => () => {
      deed();
      return action;
    };

    const play = async (prompt: string, named: Record<string, Step>, options: object) => {
      const turn = await client.run(prompt, { ...options, steps: Object.values(named) });
      for (const [index, request] of turn.requests.slice(1).entries()) after[Object.keys(named)[index]] = request;
      return turn;
    };

    const steps: Record<string, Step> = {
      quiet: { shell: "echo one" },
      news: meanwhile(() => stage.share("Ports moved"), { shell: "echo two" }),
      quietAgain: { read: file("notes.txt") },
      share: { khala: "share", input: { title: "Tokens expire hourly", body: "Refresh them.", paths: ["notes.txt"] } },
      refused: { khala: "share", input: { message: "x".repeat(300) } },
      recall: { khala: "recall", input: { query: "Module 57" } },
      byFile: { read: file("billing/tax.txt") },
      source: { shell: "grep -rn EADDRINUSE server.js" },
      byError: { shell: "node server.js | tail -20" },
      cli: { shell: `node '${BIN}' log 'From the shell'` },
      fail: { shell: "sh -c 'grep -q third notes.txt'" },
      mend: { edit: file("notes.txt"), from: "second", to: "third" },
      pass: { shell: "sh -c 'grep -q third notes.txt'" },
      delegate: { delegate: SUBAGENT_TASK },
      // Codex's subagents run beside their parent.
      awaited: host === "codex" ? { tool: "collaboration.wait_agent", input: {} } : { shell: "echo three" },
    };
    const errand = [
      meanwhile(() => stage.share("Caches are stale"), { shell: "echo four" }),
      meanwhile(() => stage.share("Locks are gone"), { khala: "share", input: { message: "From the subagent" } }),
    ];
    const turn = await play(`${driver.command} auth ${TASK}`, steps, { subagent: errand });
    [first, subagent, after.all] = [turn.requests[0], turn.subagentRequests, turn.requests.at(-1)];
    expect(turn.requests).toHaveLength(Object.keys(steps).length + 1);

    stage.share("Builds need Node 20");
    stage.khala("claim", "claimed.txt", "--as", "scout");
    stage.box.write(stage.main, { "contested.txt": "theirs\nsecond\n" });
    const editClaimed = { edit: file("claimed.txt"), from: "first", to: "changed" };
    // Conflicts are looked for in the background, so the warning comes some steps after the edit.
    const untilWarned = Array.from({ length: 60 }, (_, index) => async ({ text }: ModelRequest) => {
      return text.includes(WARNING) ? undefined : sleep(1000, { shell: `echo ${index}` });
    });
    const later = {
      back: { khala: "share", input: { message: "Back again" } },
      claim: { khala: "claim", input: { paths: ["billing"], reason: "New tax rules" } },
      readClaimed: { read: file("claimed.txt") },
      stopped: () => {
        claims = stage.khala("status").claims;
        return editClaimed;
      },
      repeated: () => {
        whenStopped = readFileSync(file("claimed.txt"), "utf8");
        return editClaimed;
      },
      readContested: { read: file("contested.txt") },
      contested: { edit: file("contested.txt"), from: "first", to: "ours" },
      ...Object.fromEntries(untilWarned.map((step, index) => [`wait ${index}`, step])),
    };
    resumed = (await play("go on", later, { resume: true })).requests;
  }, 400_000);

  afterAll(() => stage.close());

  const unless = (gap: keyof typeof GAPS, name: string, check: () => void) =>
    test(name, (context) => (GAPS[gap][host] ? context.skip(GAPS[gap][host]) : check()));

  test("joins by its own command, with the briefing in the first request", () => {
    expect(first.added).toContain('This session is "auth"');
    expect(copies(first.text, bodyOf("The sign-in needs a token"))).toBe(1);
  });

  test("fails at nothing in the background", () => {
    expect(stage.errors()).toEqual([]);
  });

  test("takes the words after the name as text", () => {
    expect(stage.messages("auth")[0]).toBe(`Session joined. Working on: ${TASK}`);
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });

  test("adds nothing when there is no news", () => {
    expect(after.quiet.added).toContain("one");
    for (const { added } of [after.quiet, after.quietAgain]) {
      expect(added.replaceAll(stage.box.dir, "")).not.toMatch(/khala|hook/i);
    }
  });

  test("gets news in mid-turn, once", () => {
    expect(after.news.added).toContain(bodyOf("Ports moved"));
    expect(copies(after.all.text, bodyOf("Ports moved"))).toBe(1);
  });

  test("gets the insight that names an error in a command's output, and none for source that has the name", () => {
    expect(after.source.added).toContain("EADDRINUSE");
    expect(after.source.text).not.toContain(bodyOf(ON_AN_ERROR));
    expect(after.byError.added).toContain(bodyOf(ON_AN_ERROR));
    expect(copies(after.all.text, bodyOf(ON_AN_ERROR))).toBe(1);
  });

  test("gets news at turn start, once, and keeps its name when resumed", () => {
    expect(resumed[0].added).toContain(bodyOf("Builds need Node 20"));
    expect(copies(resumed[1].text, bodyOf("Builds need Node 20"))).toBe(1);
    expect(resumed[0].added).not.toContain(bodyOf("Ports moved"));
    expect(stage.messages("auth")).toContain("Back again");
  });

  test("shares from the worktree into the main checkout, without a prompt", () => {
    expect(after.share.added).toMatch(/Insight \w+ recorded/);
    const shared = {
      session: "auth",
      title: "Tokens expire hourly",
      branch: `on-${driver.host}`,
      paths: ["notes.txt"],
    };
    expect(stage.khala("insights").insights).toContainEqual(expect.objectContaining(shared));
    expect(Object.values(after).filter(({ added }) => added.includes("Refresh them."))).toEqual([]);
  });

  test("is told why a write is refused", () => {
    expect(after.refused.added).toMatch(/300.*199/);
  });

  test("recalls without a prompt", () => {
    expect(after.recall.added).toContain(bodyOf("Module 57 has a quirk"));
  });

  test("gets an earlier insight on reading its file", () => {
    expect(after.recall.text).not.toContain(bodyOf("Rounding happens per line"));
    expect(after.byFile.added).toContain(bodyOf("Rounding happens per line"));
  });

  test("is warned once of a conflict with another checkout", () => {
    expect(copies(resumed.at(-1).text, WARNING)).toBe(1);
    expect(resumed.at(-1).text).toContain("contested.txt: you changed line 1; scout changed line 1");
  });

  test("claims without a prompt", () => {
    expect(claims).toContainEqual(expect.objectContaining({ session: "auth", reason: "New tax rules" }));
  });

  test("has its first edit inside a sibling's claim stopped, and the second let through", () => {
    expect(after.stopped.added).toMatch(/Khala stopped this edit of claimed.txt[\s\S]*scout has claimed/);
    expect(whenStopped).toBe("first\nsecond\n");
    expect(readFileSync(join(cwd, "claimed.txt"), "utf8")).toBe("changed\nsecond\n");
  });

  unless("shellIdentity", "writes under its name from the shell", () => {
    expect(stage.messages("auth")).toContain("From the shell");
  });

  unless("failedCommands", "is reminded to share when a failing command passes", () => {
    expect(after.pass.added).toMatch(/Khala: .*fail/);
  });

  test("a subagent writes under the parent's name, and leaves the parent its news", () => {
    expect(stage.messages("auth")).toContain("From the subagent");
    for (const title of ["Caches are stale", "Locks are gone"]) {
      expect(copies(after.all.text, bodyOf(title))).toBe(1);
      expect(copies(subagent.at(-1).text, bodyOf(title))).toBe(1);
    }
  });

  unless("subagentBriefing", "a subagent is briefed as it starts", () => {
    expect(subagent[0].text).toContain('This session is "auth". Report findings');
  });
});
