import { describe, expect, test } from "vitest";
import { filler, occurrences, PROCESS_KINDS, project } from "./agents.ts";

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("a session that got an insight hears of its end ahead of other news, and a newcomer sees only what holds", () => {
    const { agent, share, khala, stored } = project();
    const old = share("Use port 3000");
    const auth = agent("auth", { spawned });
    const before = stored("insights.md");
    share("Other news");
    share("Use port 4000", "3000 is taken.", { replaces: [old.id] });
    expect(auth.step().context).toMatch(
      /Correction: \[\w+\] "Use port 3000" no longer holds[\s\S]*3000 is taken[\s\S]*Other news/,
    );
    expect(auth.step()).toEqual({});
    expect(khala.join("late").text).not.toContain("Use port 3000");
    expect(stored("insights.md").startsWith(before)).toBe(true);
  });

  test("a retraction gives its reason, also to the author, and is silent for one who never got the insight", () => {
    const { agent, khala } = project();
    const [auth, ui] = [agent("auth", { spawned }), agent("ui", { spawned })];
    const id = auth.tool("share", { title: "Cache is broken", body: "Detail." }).text.split(" ")[1];
    expect(khala.as("db").retract(id, "It was my config.").title).toBe("Withdrawn: Cache is broken");
    expect(auth.step().context).toMatch(
      /"Cache is broken" no longer holds\. Withdrawn by db, just now:\n> It was my config\./,
    );
    expect(ui.step()).toEqual({});
  });

  test("a chain of corrections leaves the reader with only its last link", () => {
    const { agent, share } = project();
    const first = share("First");
    const auth = agent("auth", { spawned });
    const second = share("Second", "Middle detail.", { replaces: [first.id] });
    share("Third", "Last detail.", { replaces: [second.id] });
    const { context } = auth.step();
    expect(context).toMatch(/"First" no longer holds[\s\S]*Last detail/);
    expect(context).not.toContain("Middle detail");
  });

  test("a correction that comes before its target still holds", () => {
    const { agent, byHand, khala } = project();
    const auth = agent("auth", { spawned });
    byHand(
      '### [10:05] db — Withdrawn: Late\n\nWrong.\n\n<!-- khala {"id":"bbbbbbbb","retracts":["aaaaaaaa"]} -->\n\n---\n',
    );
    auth.step();
    byHand('### [10:00] db — Late\n\nDetail.\n\n<!-- khala {"id":"aaaaaaaa"} -->\n\n---\n');
    expect([auth.step(), khala.insights().insights]).toEqual([{}, []]);
  });

  test("a correction is not lost in a compaction, or in a flood of news", () => {
    const { agent, share, khala, byHand } = project();
    const ids = [share("One").id, share("Two").id];
    const auth = agent("auth", { spawned });
    khala.as("db").retract(ids[0], "Wrong.");
    expect(auth.send({ kind: "compacted" }).context).toContain('"One" no longer holds');
    khala.as("db").retract(ids[1], "Wrong.");
    byHand(filler(250));
    expect(occurrences(`${auth.step().context}${auth.step().context}`, '"Two" no longer holds')).toBe(1);
  });

  test("an insight by hand, with no stored id, can be retracted through the tool", () => {
    const { agent, byHand, khala } = project();
    byHand("### [10:00] db — By hand\n\nDetail.\n\n---\n");
    const [{ id }] = khala.insights().insights;
    const auth = agent("auth", { spawned });
    expect(auth.tool("share", { retracts: id, body: "Wrong." })).toEqual({
      text: `Withdrawal of ${id} recorded.`,
      isError: false,
    });
    expect(khala.insights().insights).toEqual([]);
    expect(khala.insights({ all: true }).insights).toHaveLength(2);
  });
});

test("a correction of an unknown or ended insight is refused, and a retried one adds nothing", () => {
  const { share, khala, stored } = project();
  const old = share("Old");
  const current = share("New", "Detail.", { replaces: [old.id] });
  const before = stored("insights.md") + stored("stream.jsonl");
  expect(share("New", "Detail.", { replaces: [old.id] }).id).toBe(current.id);
  expect(() => share("Newer", "Detail.", { replaces: [old.id] })).toThrow(`already replaced by ${current.id}`);
  expect(() => khala.as("db").retract("zzzzzzzz", "Why.")).toThrow('No insight has the id "zzzzzzzz"');
  expect(stored("insights.md") + stored("stream.jsonl")).toBe(before);
});

test("an insight that was retracted can be shared again", () => {
  const { share, khala } = project();
  khala.as("db").retract(share("Flaky").id, "Wrong.");
  const again = share("Flaky");
  expect(khala.insights().insights.map(({ id }) => id)).toEqual([again.id]);
});

test("share names a close insight, and only a close one", () => {
  const { agent, share } = project();
  const { id } = share("The seed script is slow", "It inserts one row at a time, so use the snapshot.");
  const auth = agent("auth");
  const close = auth.tool("share", {
    title: "Seed script is very slow",
    body: "It inserts a row at a time. Use the snapshot.",
  });
  expect(close.text).toContain(`replaces: "${id}"`);
  expect(auth.tool("share", { title: "Fonts load late", body: "Preload them in the page head." }).text).not.toContain(
    "close",
  );
});
