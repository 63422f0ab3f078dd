import { join } from "node:path";
import { expect } from "vitest";
import { checkNow } from "../../src/collisions/checks/on-demand.ts";
import { Khala } from "../../src/library/khala.ts";
import { repository } from "./repository.ts";

/** A repository with a short way to compare two of its checkouts. */
export function compared(files = {}) {
  const repo = repository(files);
  const home = join(repo.main, ".git/khala/overlap");
  const findings = () => checkNow(new Khala(repo.main).project, "all", (found) => found);
  /** Each overlap as "conflict edit app.txt:5-5 app.txt:5-5", with the sides in the order given. */
  async function compare(first = repo.a, second = repo.b) {
    const { sides, comparisons } = await findings();
    expect([...sides, ...comparisons].flatMap(({ problem }) => problem ?? [])).toEqual([]);
    const ids = [first, second].map((checkout) => sides.find((side) => side.checkout === checkout)?.id);
    const comparison = comparisons.find((each) => each.sides.every((id) => ids.includes(id)));
    return (comparison?.overlaps ?? []).map(({ conflict, kind, sides }) => {
      const places = sides.map(({ path, lines }) => [path, ...lines.map((range) => range.join("-"))].join(":"));
      const ordered = comparison.sides[0] === ids[0] ? places : places.reverse();
      return [conflict ? "conflict" : "clean", kind, ...ordered].join(" ");
    });
  }
  /** Without a live session, each check starts afresh and leaves nothing behind. */
  const keepScans = () => repo.box.json(repo.a, "join", "auth");
  return { ...repo, home, compare, findings, keepScans };
}
