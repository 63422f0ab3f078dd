import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { largeStore } from "./large-store.ts";
import { serving } from "./serving.ts";

const titles = ({ insights }) => insights.map(({ title }) => title);

test("insights come with the public fields, and with who has received them", async () => {
  const { khala, get } = await serving();
  for (const name of ["auth", "db", "docs"]) khala("join", name);
  const { redacted: _, ...shared } = khala("share", "Cents", "Divide by 100.", "--path", "README.md", "--as", "auth");
  expect((await get("insights")).insights).toMatchObject([{ ...shared, received: [], pending: ["db", "docs"] }]);
  khala("news", "--as", "db");
  expect((await get("insights")).insights).toMatchObject([{ received: ["db"], pending: ["docs"], leftOut: [] }]);
  khala("leave", "--as", "docs");
  expect((await get("insights")).insights).toMatchObject([{ received: ["db"], pending: [] }]);
});

test("replaced and retracted insights say what ended them", async () => {
  const { khala, get } = await serving();
  const first = khala("share", "Cents", "As numbers.", "--as", "auth");
  const second = khala("share", "BigInt cents", "They overflowed.", "--replaces", first.id, "--as", "db");
  const third = khala("share", "Staging is down", "Use local.", "--as", "db");
  const retraction = khala("retract", third.id, "It is back.", "--as", "auth");

  expect(titles(await get("insights"))).toEqual(["BigInt cents"]);
  expect((await get("insights?all=true")).insights).toMatchObject([
    { id: third.id, retracted: { session: "auth", reason: "It is back." }, replacedBy: null },
    { id: second.id, replaced: [{ id: first.id, title: "Cents" }] },
    { id: first.id, replacedBy: { id: second.id, title: "BigInt cents" }, retracted: null },
  ]);
  expect(titles(await get(`insights?q=${first.id}`))).toEqual(["Cents"]);
  expect(titles(await get(`insights?q=${retraction.id}`))).toEqual(["Staging is down"]);
  expect(titles(await get("insights?all=true&session=auth"))).toEqual(["Cents"]);
  expect(titles(await get("insights?q=overfl"))).toEqual(["BigInt cents"]);
  expect(titles(await get("insights?q=(.*"))).toEqual([]);
});

test("a repeated announcement is answered as one, and a replacement can drop its paths", async () => {
  const { call, khala } = await serving();
  const post = async (more) => {
    const body = JSON.stringify({ title: "Freeze", body: "No merges.", paths: ["a.ts"], ...more });
    const { status, text } = await call("/api/insights", { method: "POST", body });
    return { status, ...JSON.parse(text) };
  };
  const { id } = await post({});
  expect(await post({})).toMatchObject({ status: 200, id, isRepeat: true });
  expect(await post({ paths: [], replaces: [id] })).toMatchObject({ status: 201 });
  expect(khala("insights").insights).toMatchObject([{ paths: [], replaces: [id] }]);
});

test("bad input is refused with its cause, and nothing is written", async () => {
  const { call, khala } = await serving();
  const cases: [string, string | undefined, number, string][] = [
    ["insights", "{", 400, "not JSON"],
    ["insights", '{"title":1,"body":"x"}', 400, "title"],
    ["insights", '{"title":"x","body":"x","session":"auth"}', 400, "session"],
    ["insights", '{"title":" ","body":"x"}', 400, "The title is empty"],
    [
      "insights",
      JSON.stringify({ title: "x".repeat(101), body: "x" }),
      400,
      "101 characters long and the limit is 100",
    ],
    ["insights", JSON.stringify({ title: "x", body: "x".repeat(70_000) }), 413, "over 65536 bytes"],
    ["insights/aaaaaaaa/retract", '{"reason":"Wrong."}', 404, "No insight has the id"],
    ["insights/aaaaaaaa/promote", "{}", 404, "No insight has the id"],
    ["insights/aaaaaaaa/promote", '{"to":"notes.md"}', 400, "to"],
    ["insights/aaaaaaaa/promote", JSON.stringify({ to: "x".repeat(70_000) }), 413, "over 65536 bytes"],
    ["conflicts/aaaaaaaa", undefined, 404, "no such conflict"],
    ["digest?since=soon", undefined, 400, "Give an age"],
    ["insights?limit=0", undefined, 400, "limit"],
    ["timeline?columns=1e9", undefined, 400, "columns"],
  ];
  for (const [path, body, status, cause] of cases) {
    const answer = await call(`/api/${path}`, body === undefined ? {} : { body });
    expect([answer.status, JSON.parse(answer.text).error]).toEqual([status, expect.stringContaining(cause)]);
  }
  expect(khala("stream").stream).toEqual([]);
});

test("a secret that was written by hand is in no answer", async () => {
  const { box, root, call } = await serving();
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  box.write(root, {
    ".khala/insights.md": `### [10:00] ${secret} — Use ${secret}\n\nIt is ${secret}.\n\n---\n`,
    ".khala/stream.jsonl": `${JSON.stringify({ t: new Date().toISOString(), s: secret, m: `Use ${secret}` })}\n`,
  });
  for (const path of ["insights", "stream", "timeline", "writers", "digest"]) {
    const { text } = await call(`/api/${path}`);
    expect(text).toMatch(/redacted/i);
    expect(text).not.toContain(secret);
  }
});

test("the timeline gives each writer a lane, and a mark's most important event leads", async () => {
  const { khala, get, root } = await serving();
  khala("join", "auth");
  const line = (s: string, m: string, more = {}) => `${JSON.stringify({ t: at, s, m, ...more })}\n`;
  const at = new Date(Date.now() - 600_000).toISOString();
  const lines = [
    line("db", "Session joined. Working on: tables"),
    line("db", "Insight: Cents", { kind: "insight", insight: "aaaaaaaa" }),
    line("db", "Older"),
    line("db", "Newer", { t: "$(date)" }),
    line("db", "On another machine", { machine: "laptop" }),
    line("old", "Long ago", { t: "2001-01-01T00:00" }),
  ];
  appendFileSync(join(root, ".khala/stream.jsonl"), lines.join(""));

  const { lanes, from, to, columns } = await get("timeline?minutes=60");
  expect(lanes.map(({ name }) => name)).toEqual(["auth", "db@laptop", "db"]);
  expect(lanes[2].marks).toMatchObject([
    {
      column: Math.floor(((Date.parse(at) - from) / (to - from)) * columns),
      count: 4,
      events: [{ kind: "insight", message: "Cents", insight: "aaaaaaaa" }, { kind: "join" }, { message: "Newer" }],
    },
  ]);
  expect(await get("timeline?minutes=60&lanes=1")).toMatchObject({ lanes: [{ name: "auth" }], hidden: 2 });
});

test("it follows a rewrite and a deletion, and reports a store that it cannot read", async () => {
  const { khala, get, box, root } = await serving();
  khala("share", "Cents", "Divide by 100.", "--as", "auth");
  expect((await get("stream")).total).toBe(1);
  box.write(root, { ".khala/stream.jsonl": '{"t":"2026-01-01T10:00","s":"db","m":"Rewritten"}\n' });
  expect((await get("stream")).stream).toMatchObject([{ message: "Rewritten" }]);
  rmSync(join(root, ".khala"), { recursive: true });
  expect([await get("stream"), await get("insights")]).toMatchObject([{ total: 0 }, { total: 0 }]);
  mkdirSync(join(root, ".khala/stream.jsonl"), { recursive: true });
  expect((await get("stream")).error).toContain("stream.jsonl");
});

test("answers stay small with 10,000 insights and 100,000 stream lines", async () => {
  const { box, root, get, khala, call } = await serving();
  box.write(root, largeStore(10_000, 100_000));
  khala("join", "auth");

  const page = await get("insights?offset=9998&limit=30");
  expect([page.total, titles(page)]).toEqual([10_000, ["Finding 1", "Finding 0"]]);
  expect(page.insights[0]).toMatchObject({ received: [], pending: [], leftOut: ["auth"] });
  expect(titles(await get("insights?q=topic4321x&limit=1"))).toEqual(["Finding 4321"]);
  expect(await get("stream?offset=1&limit=1")).toMatchObject({ total: 100_001, stream: [{ message: "Step 99999" }] });

  const { text } = await call("/api/timeline?minutes=10080&lanes=20");
  const marks = JSON.parse(text).lanes.flatMap(({ marks }) => marks);
  expect(marks.reduce((sum, { count }) => sum + count, 0)).toBe(100_001);
  expect(text.length).toBeLessThan(100_000);
});

test("of large files only the end is read, until more is asked for", async () => {
  const { box, root, get, khala } = await serving();
  box.write(root, largeStore(110_000, 130_000));
  const { id } = khala("share", "Newest", "It is fresh.", "--replaces", "i0000000", "--as", "auth");
  khala("retract", `i${(109_999).toString(36).padStart(7, "0")}`, "Wrong.", "--as", "auth");

  const first = await get("insights?limit=2");
  expect([first.total, titles(first)]).toEqual([null, ["Newest", "Finding 109998"]]);
  expect(first.insights[0]).toMatchObject({ id, replaced: [{ id: "i0000000" }] });
  expect(await get("stream?offset=2&limit=1")).toMatchObject({ total: null, stream: [{ message: "Step 129999" }] });
  const marks = (await get("timeline?minutes=240&lanes=20")).lanes.flatMap(({ marks }) => marks);
  expect(marks.reduce((sum, { count }) => sum + count, 0)).toBeGreaterThan(239 * 60 - 600);

  const deep = await get("insights?offset=109998&limit=30");
  expect([deep.total, titles(deep)]).toEqual([109_999, ["Finding 1"]]);
  expect(await get("stream?offset=130001&limit=9")).toMatchObject({ total: 130_002, stream: [{ message: "Step 0" }] });
});

test("a line that a merge stored twice is listed once, and another with its id is listed too", async () => {
  const { box, root, get } = await serving();
  const line = (m) => `${JSON.stringify({ t: "2026-01-01T10:00", s: "db", m, id: "aaaaaaaa" })}\n`;
  box.write(root, { ".khala/stream.jsonl": ["One", "One", "Two", "One"].map(line).join("") });
  expect((await get("stream")).total).toBe(2);
  appendFileSync(join(root, ".khala/stream.jsonl"), line("Two") + line("Three"));
  expect((await get("stream")).stream.map(({ message }) => message)).toEqual(["Three", "Two", "One"]);
});

test("a path with a space and an id with a sign beside it each find their one insight", async () => {
  const { khala, get } = await serving();
  const { id } = khala("share", "Generated", "Do not edit.", "--path", "docs/My Guide.md", "--as", "db");
  khala("share", "My docs", "See the guide.", "--as", "db");
  for (const q of ["docs/My Guide.md", `[${id}`, `${id.toUpperCase()}.`]) {
    expect(titles(await get(`insights?q=${encodeURIComponent(q)}`)), q).toEqual(["Generated"]);
  }
});

test("a loss from before the dashboard first looked is noticed", async () => {
  const { khala, get, root } = await serving();
  khala("share", "Cents", "Divide by 100.", "--as", "auth");
  rmSync(join(root, ".khala"), { recursive: true });
  expect((await get("overview")).hasShrunk).toBe(true);
  khala("restore");
  expect((await get("overview")).hasShrunk).toBe(false);
});

test("a last line without a line break is listed once", async () => {
  const { box, root, get } = await serving();
  const messages = async () => (await get("stream")).stream.map(({ message }) => message);
  box.write(root, { ".khala/stream.jsonl": '{"t":"2026-01-01T10:00","s":"db","m":"Één"}' });
  expect(await messages()).toEqual(["Één"]);
  for (const m of ["Two", "Three"]) {
    appendFileSync(join(root, ".khala/stream.jsonl"), `\n{"t":"2026-01-01T10:00","s":"db","m":"${m}"}\n`);
    expect((await messages())[0]).toBe(m);
  }
  expect(await messages()).toEqual(["Three", "Two", "Één"]);
});

test("an old or future date does not stretch the timeline", async () => {
  const { root, get, khala } = await serving();
  khala("join", "auth");
  for (const days of [-330, 400]) {
    const t = new Date(Date.now() + days * 86_400_000).toISOString();
    appendFileSync(join(root, ".khala/stream.jsonl"), `${JSON.stringify({ t, s: "db", m: "A wrong date" })}\n`);
    const { from, to } = await get("timeline");
    expect(to - from).toBeLessThan(3_600_000);
  }
});
