import fc from "fast-check";
import { expect, test } from "vitest";
import { isAbout, pathsIn } from "../../../src/insights/relevance/paths.ts";

test.each([
  ["Change src/auth/login.ts.", ["src/auth/login.ts"]],
  ["See `./src/a.ts:12:5`, (lib/b.py:3-9) and **c.go**", ["src/a.ts", "lib/b.py", "c.go"]],
  ["[the guide](docs/guide.md#setup)", ["docs/guide.md"]],
  ["src\\win\\path.cs fails", ["src/win/path.cs"]],
  ["firestore.rules and package.json, then package.json again", ["firestore.rules", "package.json"]],
  ["Keys are in .env.local; see the Dockerfile and .npmrc", [".env.local", "Dockerfile", ".npmrc"]],
  ["All of migrations/ and src/billing and .github/workflows", ["migrations", "src/billing", ".github/workflows"]],
  ["billing/**/*.ts and web/hooks/*.tsx and src/{a,b}.ts", ["billing", "web/hooks", "src"]],
  ["app/[id]/page.tsx", ["app/[id]/page.tsx"]],
  ["--config=build/vite.config.mts", ["build/vite.config.mts"]],
  ["tests/test_api.py::test_login fails", ["tests/test_api.py"]],
  ["AGENTS.md/CLAUDE.md", ["AGENTS.md", "CLAUDE.md"]],
  ["import @/lib/db.ts", ["lib/db.ts"]],
  ["shaders/water.glsl", ["shaders/water.glsl"]],
  ["/srv/app/src/a.ts", ["/srv/app/src/a.ts"]],
  ["src/auth.ts에서 문서/가이드.md를 본다", ["src/auth.ts", "문서/가이드.md"]],
  ["これはsrc/a.tsとlib/b.tsです。修改main.go文件", ["src/a.ts", "lib/b.ts", "main.go"]],
])("finds the paths in %j", (text, paths) => {
  expect(pathsIn(text)).toEqual(paths);
});

test.each([
  "https://example.com/docs/index.html?a=b.json and github.com/owner/repo/main.go",
  "v1.2.3, 3.14, 10/12/2026, 1/2 and 127.0.0.1:8080",
  "e.g. this, i.e. that, etc. and so on.Then more",
  "and/or, read/write, TCP/IP, client/server, w/ or w/o, N/A",
  "Invoice.total, process.env, console.log, res.json, c.req.json and body.json()",
  "Node.js, React/Next.js and vue.js",
  "application/json, text/*, @scope/package and feature/login",
  "GET /users/{uid} and /api/login",
  "*.ts files, the .json ones, a profile and someone@example.com",
])("finds no path in %j", (text) => {
  expect(pathsIn(text)).toEqual([]);
});

test("whatever the text, each path is a distinct part of it", () => {
  const piece = fc.constantFrom("src", "a", ".ts", "/", ".", " ", "*", "[", "]", ":", "1", "한", "file", "(", "=");
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 30 }), (text) => {
      const paths = pathsIn(text);
      expect(new Set(paths).size).toBe(paths.length);
      for (const path of paths) expect(path !== "" && !path.endsWith("/") && text.includes(path)).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a huge word is no path, and does not hide the next", () => {
  expect(pathsIn(`${"a/".repeat(500_000)}b.ts src/c.ts`)).toEqual(["src/c.ts"]);
});

test.each([
  ["src/auth/login.ts", "src/auth/login.ts", true],
  ["src/auth", "src/auth/deep/login.ts", true],
  ["./src/auth/", "src/auth/login.ts", true],
  ["src/auth/**", "src/auth/login.ts", true],
  ["login.ts", "src/auth/login.ts", true],
  ["auth/index.ts", "src/auth/index.ts", true],
  ["middleware/cors", "src/middleware/cors/index.ts", true],
  ["package.json", "package.json", true],
  ["가이드.md".normalize("NFD"), "문서/가이드.md", true],
  ["가이드.md", "문서/가이드.md".normalize("NFD"), true],
  ["src/auth", "src/author.ts", false],
  ["login.ts", "src/relogin.ts", false],
  ["lib/login.ts", "src/login.ts", false],
  ["index.ts", "src/auth/index.ts", false],
  ["package.json", "packages/web/package.json", false],
  ["src/index.ts", "packages/web/src/index.ts", false],
  ["api", "web/api/users.ts", false],
])("an insight on %s is about %s: %s", (path, file, expected) => {
  expect(isAbout(["other.ts", path], file)).toBe(expected);
});
