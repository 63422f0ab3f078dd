import { format as prettier } from "prettier";
import { expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { streamFormat } from "../../src/format/stream.ts";

const block = (title, body) => `### [09:10] db — ${title}\n\n${body}\n\n---\n`;
const insight = (title, body) => insightFormat.parse(Buffer.from(block(title, body))).entries[0];
const line = (m) => streamFormat.parse(Buffer.from(`${JSON.stringify({ t: "09:10", s: "db", m })}\n`)).entries[0];

test.each([
  ["n > 3", "n < 3"],
  ["n > 3", "n >= 3"],
  ["a == b", "a != b"],
  ["a == b", "a === b"],
  ["1.5", "15"],
  ["1.55", "15.5"],
  ["-1", "1"],
  ["./build", "/build"],
  ["../lib", "./lib"],
  ["rm /tmp/x", "rm / tmp/x"],
  ["a && b", "a || b"],
  ["a | b", "a || b"],
  ["a - b", "a * b"],
  ["*.ts", ".ts"],
  ["--force", "-force"],
  ["user_id", "user-id"],
  ["^2.0", "~2.0"],
  ["!ready", "ready"],
  ["i++", "i--"],
  ["x ≥ 3", "x ≤ 3"],
  ["5 €", "5 $"],
])("%s and %s differ in key, and not in id", (one, other) => {
  for (const entryOf of [
    (text) => insight(`Use ${text}`, "Body."),
    (text) => insight("Title", text),
    (text) => insight("Title", `Steps:\n\n- use ${text} here`),
    (text) => insight("Title", `Use \`${text}\` here.`),
    (text) => insight("Title", `\`\`\`sh\n${text}\n\`\`\``),
    (text) => line(`Use ${text}`),
  ]) {
    const [a, b] = [entryOf(one), entryOf(other)];
    expect([a.key === b.key, a.id]).toEqual([false, b.id]);
  }
});

test("an operator in code that formatters lay out still counts", () => {
  const keyOf = (code) => insight("Title", `\`\`\`js\n${code}\n\`\`\``).key;
  expect(new Set(["if (a > 1.5) f()", "if (a < 1.5) f()", "if (a > 15) f()"].map(keyOf)).size).toBe(3);
});

test.each([
  "A *long* sentence with __bold__ words, my_snake_case and a * b, that runs on for more than eighty characters in all.",
  "Plain words --- and enough of them to be wrapped over more than one line by a formatter that wraps.",
  "> A quotation that is long enough to be wrapped over more than one line, so that it gains a marker.",
  "Heading\n=======\n\n+ one\n    + two\n\n~~~\na  b\n~~~",
  "a | b\n:-|-:\n1 | `x`",
  "See [the docs](https://example.com 'Docs') and <https://example.com/a_b>.",
  '```json\n{"a":[1,2],"b":1.0}\n```',
  "```css\na{margin:.5px;color:#FFF}\n```",
  "```yaml\na:   'x'\nb: [1,2]\n```",
  "```ts\nconst f = x => x*2\ntype A = 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'|'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb'|'cccccccccccccccc'\n```",
])("Prettier keeps the key of %j", async (body) => {
  for (const proseWrap of ["preserve", "always", "never"]) {
    const text = await prettier(block("A *starred* title", body), { parser: "markdown", proseWrap });
    expect(insightFormat.parse(Buffer.from(text)).entries[0].key).toBe(insight("A *starred* title", body).key);
  }
});
