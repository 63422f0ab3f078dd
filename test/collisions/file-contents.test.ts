import { expect, test } from "vitest";
import { compared } from "./compared.ts";
import { numbered } from "./repository.ts";

test("a same-size edit far into a large file", async () => {
  const large = Buffer.alloc(9 << 20, "\0large");
  const changed = (at: number) => Buffer.from(large).fill("x", at, at + 1);
  const { a, b, box, compare } = compared({ "tracked.bin": large });
  box.write(a, { "tracked.bin": changed(5 << 20), "new.bin": changed(5 << 20) });
  box.write(b, { "tracked.bin": changed(6 << 20), "new.bin": changed(6 << 20) });
  expect(await compare()).toEqual(["conflict add new.bin new.bin", "conflict binary tracked.bin tracked.bin"]);
});

test("merge=union counts in a nested .gitattributes and in info/attributes", async () => {
  const files = { "docs/.gitattributes": "NEWS merge=union\n", "docs/NEWS": numbered(5), NEWS: numbered(5, "top") };
  const { a, b, box, main, edit, compare } = compared(files);
  for (const checkout of [a, b]) for (const file of ["docs/NEWS", "NEWS"]) edit(checkout, 2, checkout, file);
  expect(await compare()).toEqual(["conflict edit NEWS:2-2 NEWS:2-2", "clean edit docs/NEWS:2-2 docs/NEWS:2-2"]);
  box.write(main, { ".git/info/attributes": "/NEWS merge=union\n" });
  expect((await compare())[0]).toBe("clean edit NEWS:2-2 NEWS:2-2");
});

test("a file with CRLF in the repository keeps it under text=auto", async () => {
  const { a, b, box, main, edit, compare } = compared({ "dos.txt": numbered(20).replaceAll("\n", "\r\n") });
  box.write(main, { ".git/info/attributes": "* text=auto\n" });
  edit(a, 2, "a\r", "dos.txt");
  edit(b, 15, "b\r", "dos.txt");
  expect(await compare()).toEqual(["clean edit dos.txt:2-2 dos.txt:15-15"]);
});
