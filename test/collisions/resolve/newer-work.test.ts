import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { conflicting, project, read } from "./project.ts";
import { resolved } from "./resolved.ts";

const CURRENT = "current work of db and auth";
const EARLIER = "earlier resolution by db";

const price = (start: string, unit = 100, end = "return euros;") =>
  `${start}function price(cents) {\n  const euros = cents / ${unit};\n  ${end}\n}\nexport const one = price(1);\n`;

/** auth stops exporting a name that db starts to import, and db exports it again in the copy. */
async function exportedAgain() {
  const all = project({ "price.js": price("export "), "page.js": "export const total = 1;\n" });
  all.box.write(all.a, { "price.js": price("") });
  all.box.write(all.b, { "page.js": 'import { price } from "./price.js";\nexport const total = price(2);\n' });
  await all.resolve((folder) => all.box.write(folder, { "price.js": price("export ") }));
  return all;
}

test("an edit next to a repair reopens it, with markers that tell the two apart, and one further off does not", async () => {
  const { a, box, db, overlaps } = await exportedAgain();
  box.write(a, { "price.js": price("", 100, "return -euros;") });
  expect(await overlaps()).toMatchObject([{ resolved: true }]);
  box.write(a, { "price.js": price("", 7) });
  expect(await overlaps()).toMatchObject([{ resolved: false }]);

  const { folder, text } = await db.resolve();
  expect(read(folder, "price.js")).toContain(
    `<<<<<<< ${CURRENT}\nfunction price(cents) {\n  const euros = cents / 7;\n`,
  );
  expect(read(folder, "price.js")).toContain(
    `=======\nexport function price(cents) {\n  const euros = cents / 100;\n>>>>>>> ${EARLIER}\n`,
  );
  expect(text).toContain(`> <<<<<<< ${CURRENT}\n`);
  expect(text).toContain('except where it meets newer work.\nA conflict with an "earlier resolution" is not between');
  await expect(db.resolve({ done: true })).rejects.toThrow("price.js:1");
  box.write(folder, { "price.js": price("export ", 7) });
  await db.resolve({ done: true });
  expect(await overlaps()).toMatchObject([{ resolved: true }]);
});

test("the resolution is named after its maker, whoever opens the copy or merges", async () => {
  const { a, auth, box, git, landFirst, main, merge } = await exportedAgain();
  box.write(a, { "price.js": price("", 7) });
  const markers = (folder: string) => read(folder, "price.js").match(/^[<>]{7}.*/gm);
  expect(markers((await auth.resolve()).folder)).toEqual(["<<<<<<< current work of auth and db", `>>>>>>> ${EARLIER}`]);
  landFirst("b");
  expect((await merge("a")).remarks).toEqual([expect.stringMatching(/^In price.js, .*"theirs" is the resolution/)]);
  expect(markers(main)).toEqual(["<<<<<<< current work of HEAD and a", `>>>>>>> ${EARLIER}`]);
  expect(git(main, "show", ":3:price.js")).toContain("export function");
});

test("in one file, a conflict of the sides keeps their names beside one with a repair", async () => {
  const { a, db, edit, keepBoth, resolve } = conflicting();
  await resolve((folder) => {
    keepBoth(folder);
    edit(folder, 3, "mended");
  });
  edit(a, 3, "later");
  edit(a, 10, "by auth, again");
  const { folder } = await db.resolve();
  expect(read(folder).match(/^[<>]{7} .*/gm)).toEqual([
    `<<<<<<< ${CURRENT}`,
    `>>>>>>> ${EARLIER}`,
    "<<<<<<< db",
    ">>>>>>> auth",
  ]);
});

test("where a conflict is open again, the file as it was resolved lies beside the copy", async () => {
  const { a, b, db, edit, git } = await resolved();
  edit(a, 9, "line above");
  const { folder, text } = await db.resolve();
  const earlier = join(folder, "../earlier");
  expect(read(folder)).toMatch(/<<<<<<< db\nline 9\nby db\n[\s\S]*=\nline above\nby auth\n>>>>>>> auth\n/);
  expect(read(earlier)).toContain("line 9\nby db\nby auth\nline 11\n");
  expect(text).toContain(`where db resolved it earlier. The file as it was resolved then is ${earlier}/app.txt`);
  expect(git(b, "status", "--porcelain")).not.toContain("khala-resolve");
  await db.resolve({ abort: true });
  expect(existsSync(earlier)).toBe(false);
});

test("a deletion, a binary file and a new file say which version is the resolution's", async () => {
  const { a, box, db, edit, keepBoth, resolve } = conflicting({ "old.txt": "old\n", "logo.png": "\0old" });
  await resolve((folder) => {
    keepBoth(folder);
    edit(folder, 5, "mended", "other.txt");
    rmSync(join(folder, "old.txt"));
    box.write(folder, { "logo.png": "\0mended", "new.txt": "glue\n" });
  });
  rmSync(join(a, "other.txt"));
  box.write(a, { "old.txt": "later\n", "logo.png": "\0later", "new.txt": "later\n" });
  const { folder, text } = await db.resolve();
  expect(text).toContain(`- old.txt: the ${CURRENT} has it, and the ${EARLIER} does not.`);
  expect(text).toContain(`- other.txt: the ${EARLIER} has it, and the ${CURRENT} does not.`);
  expect(text).toContain(`The copy has the version of the ${CURRENT}. That of the ${EARLIER} is `);
  expect([read(folder, "logo.png"), read(folder, "../theirs/logo.png")]).toEqual(["\0later", "\0mended"]);
  expect(read(folder, "new.txt")).toBe(`<<<<<<< ${CURRENT}\nlater\n||||||| base\n=======\nglue\n>>>>>>> ${EARLIER}\n`);
});

test("a repair that is in doubt is labelled as one, and its markers are found in any file", async () => {
  const { a, b, box, db, edit, resolve } = project();
  for (const file of ["app.txt", "other.txt"]) edit(a, 3, "by auth", file);
  edit(b, 30, "by db");
  await resolve((folder) => edit(folder, 20, "mended"));
  edit(a, 3, "other 3", "other.txt");
  const { folder } = await db.resolve();
  const marked = read(folder);
  expect(marked).toContain(`<<<<<<< ${CURRENT}\nline 20\n||||||| base\n=======\nmended\n>>>>>>> ${EARLIER}\n`);
  box.write(folder, { "app.txt": "settled\n", "other.txt": marked });
  await expect(db.resolve({ done: true })).rejects.toThrow("other.txt:20");
});

test("of two resolutions that mend the same line, neither passes for the sides' own work", async () => {
  const { a, auth, b, db, edit } = project();
  edit(a, 3, "by auth");
  edit(b, 30, "by db");
  edit((await db.resolve()).folder, 20, "mended by db");
  edit((await auth.resolve()).folder, 20, "mended by auth");
  for (const session of [db, auth]) await session.resolve({ done: true });
  const text = read((await db.resolve()).folder);
  expect(text).toContain(`<<<<<<< ${CURRENT}, as resolved by auth\nmended by auth\n`);
  expect(text).toContain(`=======\nmended by db\n>>>>>>> ${EARLIER}\n`);
});

test("a resolver without hooks hears of a conflict that opens again before it next asks for news", async () => {
  const { a, b, box, db, edit, keepBoth, resolve } = conflicting();
  const news = () => box.khala(b, ["news", "--as", db.name]);
  expect(news().stdout).toContain("> by auth\n");
  await resolve(keepBoth);
  edit(a, 10, "by auth, again");
  const { stdout, stderr } = news();
  expect(stdout).toContain("> by auth, again\n");
  expect(stdout + stderr).not.toContain("is resolved");
  expect(news().stdout).not.toContain("by auth");
});
