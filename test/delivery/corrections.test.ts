import { describe, expect, test } from "vitest";
import { filler, occurrences, PROCESS_KINDS, project } from "../support/agents.ts";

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

  test("a retraction gives its reason, also to the author, and is silent for one who never got the insight", async () => {
    const { agent, khala } = project();
    const [auth, ui] = [agent("auth", { spawned }), agent("ui", { spawned })];
    const id = (await auth.tool("share", { title: "Cache is broken", body: "Detail." })).text.split(" ")[1];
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

  test("an insight by hand, with no stored id, can be retracted through the tool", async () => {
    const { agent, byHand, khala } = project();
    byHand("### [10:00] db — By hand\n\nDetail.\n\n---\n");
    const [{ id }] = khala.insights().insights;
    const auth = agent("auth", { spawned });
    expect(await auth.tool("share", { retracts: id, body: "Wrong." })).toEqual({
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

test("share names a close insight, and only a close one", async () => {
  const { agent, share } = project();
  const { id } = share("The seed script is slow", "It inserts one row at a time, so use the snapshot.");
  const auth = agent("auth");
  const close = await auth.tool("share", {
    title: "Seed script is very slow",
    body: "It inserts a row at a time. Use the snapshot.",
  });
  expect(close.text).toContain(`replaces: "${id}"`);
  expect(
    (await auth.tool("share", { title: "Fonts load late", body: "Preload them in the page head." })).text,
  ).not.toContain("close");
});

test("a left-out insight that was just retracted does not come by file or by prompt", async () => {
  const { agent, share, khala, byHand } = project({ "src/pay.ts": "" });
  const { id } = share("Webhook signatures need the raw body", "Detail.", { paths: ["src/pay.ts"] });
  byHand(filler(300));
  const [byFile, byPrompt] = [agent("a"), agent("b")];
  khala.as("db").retract(id, "Wrong.");
  expect([byFile.step({ read: ["src/pay.ts"] }), byPrompt.prompt("fix webhook signatures, raw body")]).toEqual([
    {},
    {},
  ]);
});

test.each([
  ["reading the file", ({ auth }) => auth.step({ read: [".khala/insights.md"] })],
  ["printing the file", ({ auth }) => auth.step({ commands: [{ line: "cat .khala/insights.md", failed: false }] })],
  ["recall", ({ auth }) => auth.tool("recall", { query: "topic0x" })],
  ["khala search", ({ box, root }) => box.json(root, "search", "topic0x", "--as", "auth")],
  ["khala insights", ({ box, root }) => box.json(root, "insights", "--as", "auth")],
])("a session that learned an insight by %s hears of its retraction", async (_, learn) => {
  const { agent, khala, byHand, box, root } = project();
  byHand(filler(300));
  const [auth, other] = [agent("auth"), agent("other")];
  await learn({ auth, box, root });
  khala.as("db").retract(khala.insights().insights[0].id, "Wrong.");
  expect(auth.step().context).toContain('"Topic0x is settled" no longer holds');
  expect(other.step()).toEqual({});
});

test("a session hears of the retraction of what it wrote by hand or through a subagent", async () => {
  const { agent, khala, byHand } = project();
  const auth = agent("auth");
  byHand("### [10:00] auth — By hand\n\nDetail.\n\n---\n");
  auth.step();
  await auth.tool("share", { title: "From below", body: "Found it." }, "helper");
  for (const { id } of khala.insights().insights) khala.as("db").retract(id, "Wrong.");
  expect(auth.step().context).toMatch(/"By hand" no longer holds[\s\S]*"From below" no longer holds/);
});

test("a replacement that was retracted in turn gives the reason, and is not announced as a discovery", () => {
  const { agent, share, khala } = project();
  const first = share("Use A");
  const auth = agent("auth");
  khala.as("db").retract(share("Use B", "Detail.", { replaces: [first.id] }).id, "Neither works.");
  const { context, notice } = auth.step();
  expect(context).toMatch(/"Use A" no longer holds[\s\S]*Neither works/);
  expect(notice).toBe("Khala: db withdrew Use B");
});

test("sharing the same words again to replace an insight leaves one, with the old one's paths", async () => {
  const { share, khala, agent } = project();
  const old = share("Seeding is slow", "Old detail.", { paths: ["seed.ts"] });
  const auth = agent("auth");
  const draft = { title: "Seeding is very slow", body: "New detail." };
  for (const input of [draft, { ...draft, replaces: old.id }, { ...draft, replaces: old.id }])
    await auth.tool("share", input);
  expect(khala.insights().insights).toMatchObject([{ ...draft, paths: ["seed.ts"] }]);
  expect(khala.insights({ all: true }).insights).toHaveLength(3);
  expect(khala.search(old.id).insights).toMatchObject([draft]);
});

test("a replacement stands once in a briefing", () => {
  const { agent, share } = project();
  const old = share("Old");
  const auth = agent("auth");
  share("New", "Fresh detail.", { replaces: [old.id] });
  expect(occurrences(auth.send({ kind: "compacted" }).context, "Fresh detail.")).toBe(1);
});
