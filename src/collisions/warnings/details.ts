import { isSecretFile } from "../../format/secret-files.ts";
import { redact } from "../../format/secrets.ts";
import { changesBetween } from "../../git/changes.ts";
import { hunksOf } from "../../git/diffs.ts";
import { toBytes, toText, versionsAt } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import { patchesMatching } from "../../git/trees.ts";
import type { Place } from "../../store/place.ts";
import { clip } from "../../text/budget.ts";
import type { Comparison, Findings, Side } from "../compare/findings.ts";
import type { FileSide } from "../compare/merge.ts";
import type { LineRange } from "../compare/regions.ts";
import { isText } from "../resolve/file-state.ts";
import { markResolved } from "../resolve/resolved.ts";
import { listResolutions } from "../resolve/store.ts";
import { byImportance } from "./file-order.ts";
import { LISTED_CLASHES } from "./wording.ts";

const EXCERPT_LINES = 20;
const EXCERPT_BYTES = 1000;
const LINE_BYTES = 200;
/** A side that changes more is reformatting or generating files, and its lines would tell a reader nothing. */
const MOST_FILES_WITH_REGIONS = 200;

/** Adds to a check's findings what hooks need and cannot ask git for: what is resolved, and each side's lines. */
export async function withDetails(scratch: Scratch, place: Place, findings: Findings): Promise<Findings> {
  const resolutions = listResolutions(place);
  const comparisons: Comparison[] = [];
  for (const comparison of findings.comparisons) {
    const marked = await markResolved(scratch, place, resolutions, findings.sides, comparison);
    comparisons.push(await withExcerpts(scratch, findings.sides, marked));
  }
  const sides: Side[] = [];
  for (const side of findings.sides) {
    sides.push(side.kind === "live" ? { ...side, regions: await regionsOf(scratch, side) } : side);
  }
  return { ...findings, sides, comparisons };
}

async function withExcerpts(scratch: Scratch, sides: readonly Side[], comparison: Comparison): Promise<Comparison> {
  const open = comparison.overlaps.filter(({ conflict, resolved }) => conflict && !resolved);
  const wanted = byImportance(open, (overlap) => overlap.sides[0].path)
    .slice(0, 4 * LISTED_CLASHES)
    .filter((overlap) => overlap.sides[0].excerpt === undefined);
  if (wanted.length === 0) return comparison;
  const [first, second] = await Promise.all(
    ([0, 1] as const).map(async (index) => {
      const tree = sides.find(({ id }) => id === comparison.sides[index])?.tree;
      const paths = wanted.flatMap((overlap) =>
        overlap.sides.some(({ path }) => isSecretFile(path)) ? [] : toBytes(overlap.sides[index].path),
      );
      return tree ? versionsAt(scratch.git, tree, paths) : undefined;
    }),
  );
  const described = (side: FileSide, files: typeof first): FileSide => {
    const version = files?.get(toBytes(side.path)) ?? null;
    return { ...side, excerpt: isText(version) ? excerptOf(toText(version.content), side.lines) : "" };
  };
  const overlaps = comparison.overlaps.map((overlap): typeof overlap =>
    wanted.includes(overlap)
      ? { ...overlap, sides: [described(overlap.sides[0], first), described(overlap.sides[1], second)] }
      : overlap,
  );
  return { ...comparison, overlaps };
}

/** Redacted before it is cut, since half a secret is not recognised. */
function excerptOf(text: string, ranges: readonly LineRange[]): string {
  // Lines from the middle of a key look like nothing.
  if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(text)) return "";
  const lines = text.split(/\r?\n/);
  const parts = ranges
    .slice(0, 4)
    .map(([first, last]) => lines.slice(first - 1, Math.min(last, first + EXCERPT_LINES)));
  const shown = redact(parts.map((part) => part.join("\n")).join("\n…\n")).text.split("\n");
  const cut = [...shown.slice(0, EXCERPT_LINES), ...(shown.length > EXCERPT_LINES ? ["…"] : [])];
  return clip(cut.map((line) => clip(line, LINE_BYTES)).join("\n"), EXCERPT_BYTES);
}

/** By file, where the side's changes are in the file that it started from, which is what a sibling reads. */
function regionsOf(scratch: Scratch, { baseline, tree, files }: Side): Promise<Side["regions"]> | undefined {
  if (!baseline || !tree || files.length === 0 || files.length > MOST_FILES_WITH_REGIONS) return undefined;
  return scratch.stored(["regions", baseline, tree], async () => {
    const changes = await changesBetween(scratch, baseline, tree);
    const patches = await patchesMatching(scratch, baseline, tree, []);
    return changes.map((change): [string, LineRange[]] => [
      change.from,
      (/[MR]/.test(change.status) ? hunksOf(patches, change) : [])
        .slice(0, 20)
        .map(({ oldStart, removed }) => [
          Math.max(1, oldStart + Math.min(1, removed.length)),
          Math.max(1, oldStart + removed.length),
        ]),
    ]);
  });
}
