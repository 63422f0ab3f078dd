import { expect, test, vi } from "vitest";
import { composeInsight, composeMessage } from "../../src/format/compose.ts";
import { harmless, oneLine } from "../../src/format/harmless.ts";
import { insightFormat } from "../../src/format/insights.ts";
import { shorten } from "../../src/format/limits.ts";
import { checkName, toName } from "../../src/format/session-name.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { NOW } from "./arbitraries.ts";

const draft = { session: "auth", title: "Title", body: "Body." };
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

test("writes the stored format, in local time", ({ onTestFinished }) => {
  vi.stubEnv("TZ", "Asia/Seoul");
  onTestFinished(() => vi.unstubAllEnvs());
  const meta = { branch: "auth", paths: ["a.ts"], replaces: [], retracts: undefined };
  const insight = composeInsight({ ...draft, body: " One,\r\n\n  two. ", meta }, NOW).entry;
  const at = '"at":"2026-02-06T14:42:07+09:00"';
  const comment = `<!-- khala {"id":"${insight.id}",${at},"branch":"auth","paths":["a.ts"]} -->`;
  expect(insightFormat.serialize(insight)).toBe(`\n### [14:42] auth — Title\n\nOne,\n\n  two.\n\n${comment}\n\n---\n`);
  const { entry } = composeMessage({ session: "auth", message: "Done" }, NOW);
  expect(streamFormat.serialize(entry)).toBe(
    `{"t":"2026-02-06T14:42","s":"auth","m":"Done","id":"${entry.id}",${at}}\n`,
  );
  expect(entry.id).toMatch(/^[a-z\d]{8}$/);
});

test("limits count code points", () => {
  expect(composeMessage({ session: "a", message: "🙂".repeat(199) }).entry.message).toHaveLength(398);
  expect(() => composeMessage({ session: "a", message: "🙂".repeat(200) })).toThrow(/200 characters .* 199/);
});

test.each([
  [{ title: " \n" }, /title is empty/],
  [{ title: "x".repeat(101) }, /101 characters .* 100/],
  [{ body: "x".repeat(1_000_000) }, /1000000 characters .* 600/],
  [{ body: "\ud83d" }, /half of a Unicode character/],
  [{ meta: { paths: ["x/".repeat(40_000)] } }, /bytes and the limit is 65536/],
  ...["", "../up", "a b", "a—b", "-a", "a\u202e", "a\u3164", "x".repeat(41), TOKEN].map((session) => [
    { session },
    /session name/,
  ]),
])("refuses bad input with the cause (%#)", (change, cause) => {
  expect(() => composeInsight({ ...draft, ...change })).toThrow(cause);
});

test("redacts every field and says so", () => {
  const { entry, redacted } = composeInsight({
    ...draft,
    title: TOKEN,
    body: "password:\nhunter22",
    meta: { paths: [TOKEN] },
  });
  expect([entry.title, entry.body, entry.paths]).toEqual(["[redacted]", "password:\n[redacted]", ["[redacted]"]]);
  expect(redacted).toEqual(["API token", "password or key"]);
});

test("names", () => {
  expect(["결제".normalize("NFD"), "भुगतान", "api_v2.1"].map(checkName)).toEqual(["결제", "भुगतान", "api_v2.1"]);
  const made = ["feature/로그인 page!", "../..", `fix ${TOKEN}`, `${"a".repeat(39)} b`].map(toName);
  expect(made).toEqual(["feature-로그인-page", undefined, "fix-redacted", "a".repeat(39)]);
});

test("shortens by code points", () => {
  expect([shorten("🙂🙂🙂", 3), shorten("🙂🙂🙂🙂", 3)]).toEqual(["🙂🙂🙂", "🙂🙂…"]);
});

test("spells out what could move, reorder or hide text", () => {
  expect(harmless("a\x1b[2J\x9b\r\u202eb\u{e0041}\u200b\r\n")).toBe(
    "a\\x1b[2J\\x9b\\x0d\\u{202e}b\\u{e0041}\\u{200b}\n",
  );
  expect(harmless("a\ufe0f\u{e0100}")).toBe("a\ufe0f\\u{e0100}");
  expect(oneLine("a \r\n b\u2028c\x07")).toBe("a b c\\x07");
  const ordinary = "👩‍💻 ❤️ 🏴󠁧󠁢󠁳󠁣󠁴󠁿 결제\tمی‌خواهم\n";
  expect(harmless(ordinary)).toBe(ordinary);
});
