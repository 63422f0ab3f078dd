import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { removeEmptyFolders } from "../../src/install/disk.ts";
import { carryOut, plan } from "../../src/install/plan.ts";
import { sandbox } from "../support/fixture.ts";
import { snapshot } from "./machine.ts";

const entry = (file) => ({ kind: "json-key", file, path: ["servers", "khala"], value: 1 });

function installer() {
  const receipt = { hosts: {}, made: new Set<string>(), parents: {} };
  return (had, wanted) => {
    carryOut(plan(had, wanted, receipt), receipt);
    removeEmptyFolders(receipt.made);
  };
}

test("a linked, private settings file stays linked and private", () => {
  const box = sandbox();
  const [real, link] = [join(box.home, "dotfiles/settings.json"), join(box.home, "settings.json")];
  box.write(box.home, { "dotfiles/settings.json": '{ "key": "secret" }' });
  chmodSync(real, 0o600);
  symlinkSync("dotfiles/settings.json", link);
  const before = snapshot(box.home);
  const revise = installer();

  revise([], [entry(link)]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(real, "utf8"))).toEqual({ key: "secret", servers: { khala: 1 } });
  revise([entry(link)], []);
  expect(snapshot(box.home)).toEqual(before);
});

test("what was made goes again, and an empty file or folder or a dangling link that was there stays", () => {
  const box = sandbox();
  box.write(box.home, { "empty.json": "", "empty.toml": "" });
  box.folder("home/kept");
  symlinkSync("kept/later.json", join(box.home, "link.json"));
  const before = snapshot(box.home);
  const edits = [
    ...["empty.json", "link.json", "kept/a/b/new.json"].map((name) => entry(join(box.home, name))),
    ...["empty.toml", "new.toml"].map((name) => ({ kind: "toml-block", file: join(box.home, name), text: "[khala]" })),
  ];
  const revise = installer();
  revise([], edits);
  expect(existsSync(join(box.home, "kept/later.json"))).toBe(true);
  revise(edits, []);
  expect(snapshot(box.home)).toEqual(before);
});

test.each([
  ["broken JSON", "{ nope", "not valid JSON"],
  ["another encoding", Buffer.from('{"a":"é"}', "latin1"), "utf-8"],
])("%s in one file leaves all of a host's files untouched", (_, content, cause) => {
  const box = sandbox();
  box.write(box.home, { "bad.json": content });
  const before = snapshot(box.home);
  const edits = ["good.json", "bad.json"].map((name) => entry(join(box.home, name)));
  expect(() => installer()([], edits)).toThrow(new RegExp(`bad.json was left untouched.*${cause}`));
  expect(snapshot(box.home)).toEqual(before);
});

test.skipIf(process.getuid?.() === 0)("a read-only file is refused", () => {
  const box = sandbox();
  box.write(box.home, { "settings.json": "{}" });
  chmodSync(join(box.home, "settings.json"), 0o444);
  expect(() => installer()([], [entry(join(box.home, "settings.json"))])).toThrow("EACCES");
});
