import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbered, repository } from "../repository.ts";
import { session, streamOf } from "../sessions.ts";

const COMPAT = "def term_len(x):\n    return len(x)\n";
const TEXT = numbered(9, "//");
const SLUG = "export function slug(title: string) {}\n";
const BASE = { "pkg/_compat.py": COMPAT, "src/text.ts": TEXT, "migrations/0007_users.sql": "users\n" };

const EXAMPLES = [
  {
    kind: "name",
    name: "term_len",
    auth: { "pkg/_compat.py": COMPAT.replace("term_len", "visible_width") },
    db: { "pkg/table.py": "from ._compat import term_len\n" },
    mended: { "pkg/table.py": "from wcwidth import wcswidth\n" },
    resolution: { "pkg/table.py": "from ._compat import visible_width\n" },
    path: "pkg/table.py",
    parts: { auth: { does: "renames", to: "visible_width" }, db: { does: "uses" } },
    row: "auth renames term_len to visible_width in pkg/_compat.py 1 / db uses term_len in pkg/table.py 1",
    deeds: ["renamed it to visible_width in pkg/_compat.py (line 1)", "started to use it in pkg/table.py (line 1)"],
  },
  {
    kind: "name",
    name: "slug",
    auth: { "src/text.ts": SLUG + TEXT },
    db: { "src/text.ts": TEXT + SLUG },
    mended: { "src/text.ts": TEXT + SLUG.replace("slug", "rowKey") },
    resolution: { "src/text.ts": SLUG + TEXT },
    path: "src/text.ts",
    parts: { auth: { does: "defines" }, db: { does: "defines" } },
    row: "auth defines slug in src/text.ts 1 / db defines slug in src/text.ts 10",
    deeds: ["defined it in src/text.ts (line 1)", "defined it in src/text.ts (line 10)"],
  },
  {
    kind: "number",
    name: "0008",
    auth: { "migrations/0008_tags.sql": "tags\n" },
    db: { "migrations/0008_invoices.sql": "invoices\n" },
    resolution: { "migrations/0009_invoices.sql": "invoices\n" },
    path: "migrations/0008_tags.sql",
    parts: { auth: { does: "takes" }, db: { does: "takes" } },
    row: "auth takes 0008 in migrations/0008_tags.sql / db takes 0008 in migrations/0008_invoices.sql",
    deeds: ["took it for migrations/0008_tags.sql", "took it for migrations/0008_invoices.sql"],
  },
];

test.each(EXAMPLES)("the commands count $name as a conflict", ({ kind, name, auth, db, mended, path, parts, row }) => {
  const { a, b, box, main, git } = repository(BASE);
  box.json(a, "join", "auth");
  box.json(b, "join", "db");
  box.write(a, auth);
  box.write(b, db);
  expect(box.json(main, "overlaps").overlaps).toMatchObject([
    { path, sessions: ["auth", "db"], conflict: true, kind, name, parts },
  ]);
  expect(box.khala(main, ["overlaps", "--exit-code"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(row),
  });
  expect(box.khala(main, ["status"]).stdout).toContain(` ${name}`);
  if (mended) box.write(b, mended);
  else git(b, "clean", "-fd", "migrations");
  expect(box.khala(main, ["overlaps", "--exit-code"]).status).toBe(0);
});

test.each(EXAMPLES)("both sessions hear of $name once", async ({ name, deeds, ...changes }) => {
  const { a, b, box } = repository(BASE);
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  box.write(b, changes.db);
  db.edited(...Object.keys(changes.db));
  box.write(a, changes.auth);
  const heard = auth.edited(...Object.keys(changes.auth)).context ?? (await auth.hears()).context;
  expect(heard).toContain(`- ${name}: you ${deeds[0]}; db ${deeds[1]}.`);
  expect(heard).toContain("it merges cleanly, and the result is broken");
  expect(await db.afterCheck()).toContain(`- ${name}: you ${deeds[1]}; auth ${deeds[0]}.`);
  box.write(b, { "pkg/more.py": "print(1)\n" });
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
  if (name !== "slug") expect(streamOf(a, "shared")).toEqual([]);
});

test.each(EXAMPLES)("a lone session hears of $name on the main line", async ({ name, deeds, ...changes }) => {
  const { b, box, main, commit } = repository(BASE);
  const db = session(b, "db");
  box.write(main, changes.auth);
  commit(main);
  box.write(b, changes.db);
  expect(await db.afterCheck()).toContain(`- ${name}: you ${deeds[1]}; main ${deeds[0]}.`);
});

test.each(EXAMPLES)("a resolution settles $name only if it mends it", ({ auth, db, resolution }) => {
  const { a, b, box, main } = repository(BASE);
  box.json(a, "join", "auth");
  box.json(b, "join", "db");
  box.write(a, auth);
  box.write(b, db);
  const resolve = (edit) => {
    edit(box.json(a, "resolve", "--as", "auth").folder);
    box.json(a, "resolve", "--done", "--as", "auth");
    return box.json(main, "overlaps").overlaps.map(({ resolved }) => resolved);
  };
  expect(resolve(() => {})).toEqual([false]);
  const mend = (folder) => {
    rmSync(join(folder, "migrations/0008_invoices.sql"), { force: true });
    box.write(folder, resolution);
  };
  expect(resolve(mend)).toEqual([true]);
});
