// A TOML library would drop the user's comments, so the file is edited as text and parsed only to check it.
import { isDeepStrictEqual } from "node:util";
import { parse, TomlError, type TomlTable } from "smol-toml";
import { lineEnding } from "./json-text.ts";

const BEGIN = "# >>> khala: `khala uninstall` removes this block";
const END = "# <<< khala";

/** TOML allows integers that a number cannot hold. */
export const parseToml = (text: string): TomlTable => parse(text, { integersAsBigInt: "asNeeded" });

/** Replaces the tables of `had` by those of `wanted`. Either may be empty. */
export function reviseToml(text: string, had: string, wanted: string): string {
  check(text, (line) => `it is not valid TOML (line ${line})`);
  const eol = lineEnding(text);
  const lines = text.split(/(?<=\n)/);
  const body = wanted.trim().split("\n");
  const block = [BEGIN, ...body, END].join(eol);
  const headers = `${had}\n${wanted}`.split("\n").filter((line) => line.startsWith("["));
  if (wanted && (text.includes(block) || (had === wanted && holds(text, wanted)))) return text;

  let rest = text;
  // A host that rewrites the file may drop comments, so tables on record are ours even without their markers.
  if (had || text.includes(BEGIN)) rest = withoutTables(lines, headers);
  const settings = check(rest, () => "Khala's block cannot be taken out of it");
  const left = headers.find((header) => valueAt(settings, header.replace(/[[\]]/g, "").split(".")) !== undefined);
  if (left) throw new Error(`it has a ${left} that is not as Khala wrote it`);
  if (!wanted) return rest;
  // The block ends as the file did, so that taking it out again restores the last line.
  const next = rest === "" ? block + eol : rest + eol + block + (rest.endsWith("\n") ? eol : "");
  check(next, () => `${headers.at(-1)} cannot be added to a table that is written inline, between braces`);
  return next;
}

function valueAt(table: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (value as TomlTable | undefined)?.[key], table);
}

/** Whether every setting of `tables` is in force, wherever the host has moved it. */
function holds(text: string, tables: string): boolean {
  const within = (actual: unknown, expected: unknown): boolean =>
    typeof expected === "object" && expected !== null && !Array.isArray(expected)
      ? Object.entries(expected).every(([key, value]) => within(valueAt(actual, [key]), value))
      : isDeepStrictEqual(actual, expected);
  return within(parseToml(text), parseToml(tables));
}

/** Hosts add tables of their own at the end of the file, which is inside the markers. Those stay. */
function withoutTables(lines: readonly string[], headers: readonly string[]): string {
  const prefixes = headers.flatMap((header) => [header.trim(), header.trim().replace(/\]+$/, ".")]);
  const kept: string[] = [];
  let ours = false;
  let marked = false;
  for (const line of lines) {
    const bare = line.trim();
    if (bare === BEGIN) {
      if (lines.at(-1) !== END && kept.at(-1)?.trim() === "") kept.pop();
      marked = true;
    } else if (bare === END) {
      if (!line.endsWith("\n") && kept.length) kept.push((kept.pop() as string).replace(/\r?\n$/, ""));
      marked = false;
      // A line appended to the file is the user's, though TOML puts it in our table.
      ours = false;
    } else {
      if (bare.startsWith("[")) ours = prefixes.some((prefix) => bare.startsWith(prefix));
      if (!ours || (!marked && bare === "") || bare.startsWith("#")) kept.push(line);
    }
  }
  return kept.join("");
}

function check(text: string, fault: (line: number) => string): TomlTable {
  try {
    return parseToml(text);
  } catch (error) {
    throw error instanceof TomlError ? new Error(fault(error.line), { cause: error }) : error;
  }
}
