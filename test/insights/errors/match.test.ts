import fc from "fast-check";
import { expect, test } from "vitest";
import { commandRun } from "../../../src/hosts/command-run.ts";
import { scoreMatch } from "../../../src/insights/errors/match.ts";
import { errorLinesOf } from "../../../src/insights/errors/printed.ts";
import { wordsIn } from "../../../src/insights/errors/words.ts";

function matches(body, output, line = "make 2>&1 | tail -40") {
  const lines = errorLinesOf(commandRun(line, false, output), "/project");
  const printed = lines.map((each) => ({ ...each, words: wordsIn(each.text) }));
  return scoreMatch({ title: "A finding", body, paths: [] }, printed) > 0;
}

const PORT = "EADDRINUSE here means that a sibling's server is up.";
const IN_USE = "Error: listen EADDRINUSE: address already in use :::3000";

test.each([
  [PORT, IN_USE],
  [PORT, "EADDRINUSE"],
  [PORT, `\x1b[31mError\x1b[0m: listen \x1b[1mEADDRINUSE\x1b[0m\r\n`],
  [PORT, `${"compiled\n".repeat(50_000)}${IN_USE}`],
  [PORT, `${IN_USE}\n${"compiled\n".repeat(50_000)}`],
  ["EADDRINUSE는 다른 서버 때문입니다.", IN_USE],
  ["Two suites at once fail with database is locked.", "sqlite3.OperationalError: database is locked"],
  ["A raw query throws TenantScopeError.", "app.db.TenantScopeError: no scope"],
  ["`No module named 'yaml'` means the wrong Python.", "ModuleNotFoundError: No module named 'yaml'"],
  ["TS2307 means that the types were not generated.", "a.ts(1,1): error TS2307: Cannot find module './gen'"],
  ["ENOENT on .env.test: copy it.", "Error: ENOENT: no such file or directory, open '/a/b/.env.test'"],
  ["test_refund fails on main too.", "FAILED tests/test_pay.py::test_refund - assert 1 == 2\n1 failed, 3 passed"],
  ["auth.test.ts is flaky.", " FAIL  test/auth.test.ts > signs in"],
  ["TestLease fails under -race.", "--- FAIL: TestLease (0.00s)"],
  ["`import cycle not allowed` means that models imports db.", "imports app/db: x\nimport cycle not allowed"],
  ["Could not resolve com.acme.core means no VPN.", "FAILURE: Build failed\n> Could not resolve com.acme.core"],
  ["The MaxListenersExceededWarning is harmless.", "(node:1) MaxListenersExceededWarning: Possible leak"],
  ["Restoring fails with incorrect header check.", "Error: incorrect header check"],
  ["Two tests of one name give import file mismatch.", "ERROR collecting b\nimport file mismatch:"],
  ["An impl outside core is E0117.", "error[E0117]: only traits defined in the current crate"],
  [
    "It throws Cannot mix BigInt and other types. Use money.add.",
    "TypeError: Cannot mix BigInt and other types, use casts",
  ],
  ["Tests crash without STRIPE_KEY.", "KeyError: 'STRIPE_KEY'"],
  ['"exit code 137" means that the container ran out of memory.', "error Command failed with exit code 137."],
  ["make stops with Recursive variable references itself.", "*** Recursive variable 'A' references itself. Error 2"],
  ["openssl says it could not read the certificate.", "Could not read certificate from k.pem"],
  ["A late row causes a write after end.", "Error [ERR_STREAM_WRITE_AFTER_END]: write after end"],
  ["javac wants them final or effectively final.", "A.java:1: error: variables must be final or effectively final"],
  ["Session fixtures fail with ScopeMismatch.", "ERROR test_a.py::test_a - Failed: ScopeMismatch: You tried"],
])("%j is brought by its error", (body, output) => {
  expect(matches(body, output)).toBe(true);
});

test.each([
  ["`No module named 'yaml'` means the wrong Python.", "ModuleNotFoundError: No module named 'requests'"],
  ["If you get no such table: audits, migrate.", "OperationalError: no such table: users"],
  ["ENOENT on .env.test means that you must copy it.", "Error: ENOENT: no such file or directory, open 'notes.md'"],
  [
    "It fails: Traceback (most recent call last): OSError",
    "Traceback (most recent call last):\nKeyError: 1\nexit code 1",
  ],
  ["`Unexpected token '<'` means a wrong path.", "SyntaxError: Unexpected token '='"],
  [
    "Object of type Decimal is not JSON serializable: use ours.",
    "TypeError: Object of type set is not JSON serializable",
  ],
  ["pip says No matching distribution found for acme.", "ERROR: No matching distribution found for flask"],
  ["Fixed a TypeError in the router.", "TypeError: a.run is not a function"],
  ['"exit code 137" means that the container ran out of memory.', "error Command failed with exit code 1."],
  ["parseConfig fails on empty input.", "a.ts(1,1): error TS2304: Cannot find name 'parseConfig'."],
  ["test_refund fails on main too.", "test_pay.py::test_refund PASSED\nFAILED test_pay.py::test_other"],
  ['"spawn convert ENOENT" means that it is not installed.', "Error: spawn ffmpeg ENOENT"],
  ['It crashes with "object null is not iterable".', "TypeError: 'int' object is not iterable"],
  ["It crashes with RangeError: Invalid time value.", "RangeError: Invalid time zone specified: CET1"],
  ["It throws, as the number cannot be converted to a BigInt.", "error: String cannot be converted to int"],
  ["Fix a bash syntax error.", "bash: -c: line 2: syntax error: unexpected end of file"],
  ['The "short test summary" lists every failure.', "=== short test summary info ===\nFAILED test_a.py::test_a"],
])("%j is not brought by another error", (body, output) => {
  expect(matches(body, output)).toBe(false);
});

test.each([
  ["npm test", "  EADDRINUSE errors\n    ✓ retries on EADDRINUSE"],
  ["npm test", `${IN_USE}\n Tests  12 passed (12)`],
  ["cat docs/faq.md", IN_USE],
  ["cd src && sed -n 1,20p notes.md | head", IN_USE],
  ["rg EADDRINUSE", `docs/faq.md:${IN_USE}`],
  ["git -C app show HEAD", IN_USE],
  ["khala search EADDRINUSE", IN_USE],
  ["tail .khala/insights.md", IN_USE],
  ["./review.sh", `@@ -1 +1 @@\n-${IN_USE}\n+  // EADDRINUSE is no error`],
  ["./review.sh", 'src/a.js:3:  if (error.code === "EADDRINUSE") fail();'],
  ["./news.sh", `<khala-reports>\n> ${IN_USE}\n</khala-reports>`],
  ["git commit -am fix", "[main 0a1b2c3] Fix the EADDRINUSE error"],
])("what `%s` ordinarily prints brings nothing", (line, output) => {
  expect(matches(PORT, output, line)).toBe(false);
});

test.each([
  "tail -50 server.log",
  "cat run-3.txt",
  "node helpers.js",
  "npm start > /tmp/out.txt 2>&1; grep -i error /tmp/out.txt",
  "npm start 2>&1 | grep -v warn | head",
  "cat package.json && npm start",
  "echo 'Error: listen EADDRINUSE' | tail -1",
])("an error that `%s` prints counts", (line) => {
  expect(matches(PORT, IN_USE, line)).toBe(true);
});

test("any line and output can be read", () => {
  const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(IN_USE, "\n", "'", "FAIL ", "cat ")));
  const joined = text.map((parts) => parts.join(""));
  fc.assert(
    fc.property(joined, joined, joined, (body, output, line) => typeof matches(body, output, line) === "boolean"),
    { seed: 1, numRuns: 200 },
  );
});
