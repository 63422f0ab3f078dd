import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { compared } from "./compared.ts";
import { numbered } from "./repository.ts";

test.each([".env.example", ".env"])("one identical new %s is clean, staged or committed on one side", async (name) => {
  const { a, b, box, git, commit, compare } = compared();
  for (const checkout of [a, b]) box.write(checkout, { [name]: "KEY=\n" });
  git(a, "add", name);
  expect(await compare()).toEqual([expect.stringMatching(/^clean add/)]);
  commit(a);
  expect(await compare()).toEqual([expect.stringMatching(/^clean add/)]);
  box.write(b, { [name]: "KEY=b\n" });
  expect(await compare()).toEqual([expect.stringMatching(/^conflict add/)]);
});

test("files named like secrets are not copied", async () => {
  const { a, box, git, home, findings, keepScans } = compared();
  const names = [".envrc", "credentials.json", "infra/terraform.tfstate", "prod.tfvars", "config/secrets.yml"];
  box.write(a, Object.fromEntries([...names, "src/secrets.ts"].map((name) => [name, name])));
  keepScans();
  expect((await findings()).sides.flatMap(({ uncopied }) => uncopied).sort()).toEqual(names.sort());
  const isStored = (name) =>
    existsSync(join(home, "scratch/objects", git(a, "hash-object", name).replace(/^../, "$&/")));
  expect([...names, "src/secrets.ts"].filter(isStored)).toEqual(["src/secrets.ts"]);
});

test.each([
  ["LF", "\n"],
  ["CRLF that git converts", "\r\n"],
])("a tracked file named like a secret is merged by its lines, which are not copied (%s)", async (_, end) => {
  const { a, b, box, main, git, home, commit, compare, keepScans } = compared({ ".envrc": numbered(20) });
  box.write(main, { ".git/info/attributes": "* text=auto\n" });
  keepScans();
  const write = (checkout, changes) => {
    const text = numbered(20).replace(/line (\d+)/g, (line, number) => changes[number] ?? line);
    box.write(checkout, { ".envrc": text.replaceAll("\n", end) });
  };
  write(a, { 2: "private-a", 10: "both" });
  write(b, { 18: "private-b", 10: "both" });
  expect(await compare()).toEqual(["clean edit .envrc:2-2:10-10 .envrc:10-10:18-18"]);
  write(b, { 3: "private-b" });
  git(b, "add", "-A");
  expect(await compare()).toEqual(["conflict edit .envrc:2-2 .envrc:3-3"]);

  const scratch = join(home, "scratch");
  const files = readdirSync(join(home, ".."), { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const stored = files.map(({ parentPath, name }) => {
    const id = `${basename(parentPath)}${name}`;
    return /^\w{40}$/.test(id) ? git(scratch, "cat-file", "-p", id) : readFileSync(join(parentPath, name), "utf8");
  });
  expect(stored.join()).toContain("line 1\nmasked ");
  expect(stored.join()).not.toContain("private-");

  write(b, { 10: "both" });
  commit(b);
  expect(await compare()).toEqual(["clean edit .envrc:2-2:10-10 .envrc:10-10"]);
  write(a, { 10: "another" });
  expect(await compare()).toEqual(["conflict edit .envrc:10-10 .envrc:10-10"]);
});

test("a tracked key that is binary, or only gets another mode, is compared without a copy", async () => {
  const { a, b, box, git, home, compare, keepScans } = compared({ "site.p12": "\0old", id_rsa: "old" });
  keepScans();
  chmodSync(join(a, "id_rsa"), 0o700);
  box.write(a, { "site.p12": "\0a" });
  box.write(b, { "site.p12": "\0b", id_rsa: "new" });
  expect(await compare()).toEqual(["clean edit id_rsa id_rsa:1-1", "conflict binary site.p12 site.p12"]);
  const id = git(a, "hash-object", "site.p12");
  expect(existsSync(join(home, "scratch/objects", id.replace(/^../, "$&/")))).toBe(false);
});
