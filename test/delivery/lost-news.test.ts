import { spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { receiptsIn } from "../../src/format/receipt.ts";
import { filler, occurrences, PROCESS_KINDS, project } from "../support/agents.ts";
import { BIN } from "../support/sandbox.ts";

/** A prompt that gets no answer, and so no later hook. */
const cutOff = (agent, text = "never mind") => agent.send({ kind: "prompt", text });

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("news on a prompt without a later hook stays unread, and comes again", () => {
    const { agent, share, khala } = project();
    const auth = agent("auth", { spawned });
    auth.send({ kind: "turn-end" });
    share("Lost once");
    expect(cutOff(auth).context).toContain("Lost once");
    expect(khala.sessions()[0].unread).toBe(1);
    auth.send({ kind: "turn-end", interrupted: true });
    expect(auth.prompt().context).toContain("Lost once");
    expect(auth.step()).toEqual({});
    expect([auth.prompt(), khala.sessions()[0].unread]).toEqual([{}, 0]);
  });

  test("a briefing that was cut off is given again", () => {
    const { agent, share } = project();
    share("Before joining");
    const auth = agent("auth", { spawned });
    expect(cutOff(auth).context).toMatch(/This session is "auth".*Before joining/s);
  });

  test("a lost insight about a file comes again with that file", () => {
    const { agent, share, byHand } = project({ "pager.ts": "" });
    share("Pages start at one", "Not at zero.", { paths: ["pager.ts"] });
    byHand(filler(300));
    const auth = agent("auth", { spawned });
    expect(auth.joined.context).not.toContain("Not at zero");
    expect(auth.step({ read: ["pager.ts"] }).context).toContain("Not at zero");
    cutOff(auth);
    expect(auth.step({ read: ["pager.ts"] }).context).toContain("Not at zero");
  });

  test("a prompt typed into a running turn repeats nothing", () => {
    const { agent, share } = project();
    const auth = agent("auth", { spawned });
    auth.send({ kind: "turn-end" });
    auth.caller.conversation = { turn: "one" };
    share("Said once");
    expect(cutOff(auth).context).toContain("Said once");
    expect(cutOff(auth)).toEqual({});
  });
});

test("whatever is cut off, rewound or compacted, the conversation ends up with each insight exactly once", () => {
  const action = fc.constantFrom("share", "share", "turn", "step", "escape", "rewind", "compact");
  const property = fc.property(fc.boolean(), fc.array(action, { minLength: 8, maxLength: 20 }), (spawned, actions) => {
    const { agent, share } = project();
    const auth = agent(undefined, { spawned });
    auth.caller.conversation = {};
    const turn = (reply) => {
      auth.send({ kind: "turn-end" });
      return reply.context ?? "";
    };
    let conversation = [turn(auth.command("auth"))];
    const titles = [];
    for (const each of [...actions, "turn"]) {
      if (each === "share") titles.push(share(`Finding${titles.length}x`).title);
      if (each === "turn") conversation.push(turn(auth.prompt()));
      if (each === "step") conversation.push((auth.prompt().context ?? "") + turn(auth.step()));
      if (each === "escape") cutOff(auth);
      if (each === "compact") conversation = [turn(auth.send({ kind: "compacted" }))];
      if (each !== "rewind") continue;
      conversation.pop();
      auth.send({ kind: "rewound", receipts: receiptsIn(conversation.join()) });
    }
    expect(titles.map((title) => occurrences(conversation.join(), `> ${title}`))).toEqual(titles.map(() => 1));
  });
  fc.assert(property, { seed: 13, numRuns: 40 });
});

test.skipIf(!existsSync("/dev/full"))("news and a briefing that could not be printed come again", () => {
  const { box, root, share } = project();
  const unprinted = (...args) => {
    const full = openSync("/dev/full", "w");
    const { status } = spawnSync(process.execPath, [BIN, ...args], {
      cwd: root,
      env: box.env,
      stdio: ["ignore", full, "ignore"],
    });
    closeSync(full);
    return status;
  };
  const news = () => box.json(root, "news", "--as", "auth").text;
  expect(unprinted("join", "auth")).toBe(1);
  expect(news()).toContain('This session is "auth"');
  share("Never printed");
  expect(unprinted("news", "--as", "auth")).toBe(1);
  expect(box.json(root, "status").sessions[0].unread).toBe(1);
  expect(news()).toContain("Never printed");
  expect(news()).toBe("");
});
