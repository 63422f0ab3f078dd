import { join } from "node:path";
import { expect } from "vitest";
import { survey } from "../../src/collisions/compare/compare-all.ts";
import { repository } from "./repository.ts";

/** A repository with a short way to survey two of its checkouts. */
export function surveyed(files = {}) {
  const repo = repository(files);
  const home = join(repo.box.folder("project/.git/khala"), "overlap");
  /** Each overlap as "conflict edit app.txt:5-5 app.txt:5-5", with the sides in the order given. */
  async function compare(first = repo.a, second = repo.b) {
    const { sides: work, comparisons } = await survey(home, [first, second]);
    expect(work.map(({ problem }) => problem)).toEqual([undefined, undefined]);
    return comparisons.flatMap(({ sides: checkouts, overlaps }) =>
      overlaps.map(({ conflict, kind, sides }) => {
        const places = sides.map(({ path, lines }) => [path, ...lines.map((range) => range.join("-"))].join(":"));
        return [conflict ? "conflict" : "clean", kind, ...(checkouts[0] === first ? places : places.reverse())].join(
          " ",
        );
      }),
    );
  }
  return { ...repo, home, compare };
}
