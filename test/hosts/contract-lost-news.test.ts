import { describe, expect, onTestFinished, test } from "vitest";
import type { Step } from "../support/clients/model.ts";
import { requireProgram } from "../support/fixture.ts";
import { drivers } from "./contract.ts";
import { MISHAPS, pressAll } from "./mishaps.ts";
import { bodyOf, copies, Stage } from "./stage.ts";

// Claude Code has these cases in claude/lost-news.test.ts.
const others = drivers.filter(({ host }) => host !== "claude");

describe.for(others.map((driver) => [driver.name, driver] as const))("%s in a terminal", ([name, driver]) => {
  test("gets news again after a rewind, Esc, a blocked prompt, a timeout and a fork, and otherwise once", async (context) => {
    const tmux = requireProgram(context, "tmux");
    const { prepare, interrupt, rewind, blocked, stall, fork } = MISHAPS[name];
    const stage = new Stage();
    onTestFinished(() => stage.close());
    stage.share("In the briefing");
    const client = await stage.client(driver);
    prepare(stage);
    const terminal = await client.open(tmux);
    const sharing = (title: string, step: Step) => () => {
      stage.share(title);
      return step;
    };
    /** How often the model has each insight at the start of the next turn. */
    const nextTurnHas = async (...titles: string[]) => {
      const [{ text }] = (await terminal.run(`go on after ${titles[0].toLowerCase()}`)).requests;
      return titles.map((title) => copies(text, bodyOf(title)));
    };

    const steps = [
      sharing("On a step", { shell: "echo one" }),
      sharing("On an answer", { khala: "share", input: { message: "Started" } }),
    ];
    await terminal.run(`${driver.command} auth`, { steps });
    stage.share("On a prompt");
    await terminal.run("carry on");

    stage.share("Rewound");
    await terminal.run("to be undone", { steps: [sharing("Rewound too", { shell: "echo two" })] });
    await terminal.rests();
    await pressAll(terminal, rewind);
    await terminal.clearInput("to be undone");
    const kept = ["In the briefing", "On a step", "On an answer", "On a prompt"];
    expect(await nextTurnHas("Rewound", "Rewound too", ...kept)).toEqual([1, 1, 1, 1, 1, 1]);

    stage.share("Interrupted");
    const { requests } = client.model.play({ steps: [() => new Promise(() => {})] });
    await terminal.type("never mind");
    await expect.poll(() => requests.length, { timeout: 60_000 }).toBe(1);
    await pressAll(terminal, interrupt);
    terminal.press("C-u");
    expect(await nextTurnHas("Interrupted")).toEqual([1]);

    stage.share("Blocked");
    await terminal.type("something forbidden");
    await terminal.shows(blocked);
    terminal.press("C-u");
    // OpenCode 2 keeps the first copy waiting, where a plugin cannot see it.
    expect(await nextTurnHas("Blocked")).toEqual([name === "opencode 2" ? 2 : 1]);

    if (stall) {
      stage.share("Timed out");
      const resume = stall(stage);
      const [late] = (await terminal.run("be patient", { steps: [() => void resume()] })).requests;
      expect(late.text).not.toContain(bodyOf("Timed out"));
      expect(await nextTurnHas("Timed out")).toEqual([1]);
    }
    expect(await nextTurnHas(...kept, "Rewound", "Interrupted")).toEqual([1, 1, 1, 1, 1, 1]);

    if (fork) {
      await pressAll(terminal, fork);
      stage.share("Forked");
      const [{ added }] = (await terminal.run("try another way")).requests;
      // In OpenCode an idle session gives up its name.
      expect(added).toContain(`This session is "${driver.host === "opencode" ? "auth" : "auth-2"}"`);
      expect(added).toMatch(/fresh briefing[\s\S]*Body of Forked/);
      expect(copies(added, "This session is")).toBe(1);
    }
  }, 400_000);
});
