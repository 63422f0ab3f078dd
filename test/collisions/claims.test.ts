import fc from "fast-check";
import { expect, test } from "vitest";
import { covers } from "../../src/collisions/claims/patterns.ts";
import { claimOn, unendedClaims } from "../../src/collisions/claims/records.ts";
import { composeMessage } from "../../src/format/compose.ts";

test.each([
  ["src/auth", "src/auth/login.ts", true],
  ["src/auth", "src/author.ts", false],
  [".", "README.md", true],
  ["src/*.ts", "src/a.ts", true],
  ["src/*.ts", "src/deep/a.ts", false],
  ["src/**/*.ts", "src/a.ts", true],
  ["src/**", "src/.hidden/a", true],
  ["packages/*", "packages/web/src/a.ts", true],
  ["**/*.{css,scss}", "web/a.scss", true],
  ["v?.md", "v1.md", true],
  ["app/(shop)/[id]", "app/(shop)/[id]/page.tsx", true],
  ["app/(shop)/[id]", "app/shop/i/page.tsx", false],
  ["app/(shop)/**", "app/(shop)/x.ts", true],
  ["app/*/[id]/*.tsx", "app/(shop)/[id]/page.tsx", true],
  ["app/*/[id]/*.tsx", "app/(shop)/i/page.tsx", false],
  ["**/[[...slug]]/+page.*", "routes/[[...slug]]/+page.svelte", true],
  ["*/@modal/(.)photo/*", "app/@modal/(.)photo/page.tsx", true],
  ["!*.md", "a.ts", false],
  ["문서/*.md", "문서/안내.md", true],
])("%s and %s: %s", (pattern, path, expected) => {
  expect(covers(pattern, path)).toBe(expected);
});

test("any folder name is literal beside a wildcard, and no pattern throws", () => {
  const name = (characters) => fc.string({ unit: fc.constantFrom(...characters), minLength: 1 });
  fc.assert(
    fc.property(name("ab[]()!+@|^$-, "), name("a[]()*?{},\\/."), (folder, garbage) => {
      expect(covers(`*/${folder}/*.ts`, `app/${folder}/x.ts`)).toBe(true);
      expect(covers(`*/${folder}/*.ts`, "app/other/x.ts")).toBe(false);
      expect(covers(garbage, `${garbage.split(/[*?{]/)[0]}x`)).toBeTypeOf("boolean");
    }),
    { seed: 5, numRuns: 1000 },
  );
});

const minute = (count) => new Date(Date.UTC(2026, 1, 6, 12, count));
const record = (at, session, meta) => composeMessage({ session, message: meta.kind, meta }, minute(at)).entry;
const claim = (at, session, ...paths) =>
  record(at, session, { kind: "claim", paths, until: minute(at + 10).toISOString() });
const holder = (records, at, path) => claimOn(unendedClaims(records, +minute(at)), path)?.record.session;

test("the first in the log holds a path, until its time is up", () => {
  const records = [claim(0, "auth", "src/auth"), claim(5, "db", "src")];
  expect(holder(records, 6, "src/auth/a.ts")).toBe("auth");
  expect(holder(records, 6, "src/b.ts")).toBe("db");
  expect(holder(records, 11, "src/auth/a.ts")).toBe("db");
  expect(holder(records, 16, "src/auth/a.ts")).toBeUndefined();
});

test("a renewal keeps its place, unless it comes too late", () => {
  const records = [claim(0, "auth", "src/auth"), claim(5, "db", "src")];
  expect(holder([...records, claim(9, "auth", "src/auth")], 13, "src/auth/a.ts")).toBe("auth");
  expect(holder([...records, claim(12, "auth", "src/auth")], 13, "src/auth/a.ts")).toBe("db");
});

test("only its holder's release or leaving ends a claim", () => {
  const made = record(0, "auth", { kind: "claim", paths: ["a", "b"], until: minute(9).toISOString(), by: "one" });
  const left = (...records) => unendedClaims([made, ...records], +minute(2)).map(({ pattern }) => pattern);
  expect(left(record(1, "auth", { kind: "release", paths: ["a"], by: "one" }))).toEqual(["b"]);
  expect(left(record(1, "renamed", { kind: "leave", by: "one" }))).toEqual([]);
  expect(left(record(1, "db", { kind: "release" }), record(1, "auth", { kind: "leave", by: "other" }))).toEqual([
    "a",
    "b",
  ]);
});

test("a malformed record claims nothing", () => {
  const metas = [
    { paths: "a", until: "2999-01-01" },
    { paths: [1], until: "2999-01-01" },
    { paths: ["a"], until: "x" },
  ];
  expect(
    unendedClaims(
      metas.map((meta) => record(0, "auth", { kind: "claim", ...meta })),
      0,
    ),
  ).toEqual([]);
});
