import { afterEach, expect, vi } from "vitest";
import { conflicting, read } from "./project.ts";

afterEach(() => vi.unstubAllEnvs());

export const BOTH = "line 9\nby db\nby auth\nline 11\n";
export const stops = (run: () => unknown) => expect(run).toThrow();

/** A recorded resolution that also mends one file and adds another. */
export async function resolved(files = {}) {
  const all = conflicting(files);
  await all.resolve((folder) => {
    all.keepBoth(folder);
    all.edit(folder, 5, "mended", "other.txt");
    all.box.write(folder, { "glue/new.txt": "glue\n" });
  });
  const expectLanded = (checkout = all.main) => {
    expect(read(checkout)).toContain(BOTH);
    expect([read(checkout, "other.txt").includes("mended"), read(checkout, "glue/new.txt")]).toEqual([true, "glue\n"]);
    expect(all.git(checkout, "diff", "--name-only")).toBe("");
  };
  return { ...all, expectLanded };
}
