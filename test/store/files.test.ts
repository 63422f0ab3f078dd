import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findInFile } from "../../src/store/files.ts";
import { sandbox } from "../support/fixture.ts";

const BUFFER = 128 * 1024;

test("a text is found wherever it lies against the search's buffers, and only inside the part given", () => {
  const path = join(sandbox().dir, "file");
  for (const at of [0, 7, BUFFER - 6, BUFFER - 3, BUFFER, BUFFER + 1, 2 * BUFFER - 1]) {
    writeFileSync(path, `${".".repeat(at)}needle...needle`);
    expect(findInFile(path, "needle", 0, at + 15)).toBe(at);
    expect(findInFile(path, "needle", 0, at + 6)).toBe(at);
    expect(findInFile(path, "needle", 0, at + 5)).toBe(-1);
    expect(findInFile(path, "needle", at + 1, at + 15)).toBe(at + 9);
  }
});
