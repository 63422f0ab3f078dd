import { readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { Khala } from "../../../src/library/khala.ts";
import { repository } from "../repository.ts";

export const read = (folder: string, file = "app.txt") => readFileSync(join(folder, file), "utf8");

/** Replaces each conflict in a text by what `choose` makes of its two sides. */
export const settle = (text: string, choose = (ours: string, theirs: string) => ours + theirs) =>
  text.replace(/^<{7} .*\r?\n([\s\S]*?)^\|{7} [\s\S]*?^={7}\r?\n([\s\S]*?)^>{7} .*\r?\n/gm, (_, ours, theirs) =>
    choose(ours, theirs),
  );

/** A repository whose worktrees `a` and `b` have the sessions auth and db, used through the library. */
export function project(files: Record<string, string | Buffer> = {}) {
  const repo = repository(files);
  // `merge` runs git in this process's environment.
  for (const [name, value] of Object.entries(repo.box.env)) if (/^(GIT_|HOME)/.test(name)) vi.stubEnv(name, value);
  const member = (checkout: string, name: string) => {
    const khala = new Khala(checkout);
    return khala.as(khala.join(name, `${name}'s task`).session);
  };
  const [auth, db] = [member(repo.a, "auth"), member(repo.b, "db")];
  return {
    ...repo,
    auth,
    db,
    member,
    /** Has a session lay out, change the copy and record it. */
    async resolve(change: (folder: string) => void, by = db) {
      change((await by.resolve()).folder);
      return by.resolve({ done: true });
    },
    /** Keeps both sides' lines in a file of the copy. */
    keepBoth(folder: string, file = "app.txt") {
      repo.box.write(folder, { [file]: settle(read(folder, file)) });
    },
    merge: (ref?: string, checkout = repo.main) => new Khala(checkout).merge(ref),
    overlaps: async () => (await new Khala(repo.main).overlaps()).overlaps,
    /** Commits both worktrees, and puts the first branch on main. */
    landFirst(branch = "a") {
      for (const checkout of [repo.a, repo.b]) if (repo.git(checkout, "status", "--porcelain")) repo.commit(checkout);
      repo.git(repo.main, "merge", "-q", branch);
    },
  };
}

/** The same with a conflict at line 10. */
export function conflicting(files: Record<string, string | Buffer> = {}) {
  const all = project(files);
  all.edit(all.a, 10, "by auth");
  all.edit(all.b, 10, "by db");
  return all;
}
