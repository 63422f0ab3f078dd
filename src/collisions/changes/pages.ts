import { KhalaError } from "../../errors.ts";
import { bytesOf, clip } from "../../text/budget.ts";
import { pathList } from "../../text/lists.ts";
import { inline, quote, wrap } from "../../text/quote.ts";
import type { SessionChanges } from "./changes.ts";

/** Leaves room in one answer for the frame and for news. */
const PAGE_BYTES = 6000;
const LINE_BYTES = 400;

export const NO_CHANGES = "No other session has changes that have not landed.";

/** Khala's own lines about one session's work. */
export function summaryOf({ session, paths, withheld, problem }: SessionChanges): string[] {
  const name = inline(session, 80);
  return [
    paths.length > 0 ? `${name} changes ${pathList(paths, 8)}.` : problem ? "" : `${name} has no such changes.`,
    withheld.length > 0 ? `Not shown, as secret or too large: ${pathList(withheld)}.` : "",
    problem ? `Not all of the work of ${name} could be read: ${inline(problem)}.` : "",
  ].filter(Boolean);
}

/** One page of the diffs for a model, counted from 1. `askFor` says how to get another. */
export function changesPage(all: readonly SessionChanges[], number: number, askFor: (page: number) => string): string {
  if (all.length === 0) return NO_CHANGES;
  const pages: string[][] = [[]];
  let room = PAGE_BYTES;
  for (const changes of all) {
    const diff = changes.diff ? quote(changes.diff.replace(/\n$/, "")).split("\n") : [];
    let file = "";
    for (const line of [...summaryOf(changes), ...diff.map((each) => clip(each, LINE_BYTES))]) {
      const isHeader = line.startsWith("> diff --git ");
      if (isHeader) file = line;
      if (bytesOf([line]) > room) {
        const heading = file ? [`${inline(changes.session, 80)}, continued:`, ...(isHeader ? [] : [file])] : [];
        pages.push(heading);
        room = PAGE_BYTES - bytesOf(heading);
      }
      pages.at(-1)?.push(line);
      room -= bytesOf([line]);
    }
  }
  const page = pages[number - 1];
  if (!page) throw new KhalaError("bad-input", `There is no page ${number}. The pages are 1 to ${pages.length}.`);
  const more = number < pages.length ? `\nPage ${number} of ${pages.length}. For the next, ${askFor(number + 1)}.` : "";
  return wrap(page) + more;
}
