// A TOML library would drop the user's comments, so the file is edited as text and parsed only to check it.
import { parse, TomlError } from "smol-toml";
import { lineEnding } from "./json-text.ts";

const BEGIN = "# >>> khala: `khala uninstall` removes this block";
const END = "# <<< khala";

/** Replaces the tables of `had` by those of `wanted`. Either may be empty. */
export function reviseToml(text: string, had: string, wanted: string): string {
  check(text, "it is not valid TOML");
  const eol = lineEnding(text);
  const lines = text.split(/(?<=\n)/);
  const body = wanted.trim().split("\n");
  const block = [BEGIN, ...body, END].join(eol);
  const headers = `${had}\n${wanted}`.split("\n").filter((line) => line.startsWith("["));
  if (wanted && (text.includes(block) || (had === wanted && holds(text, wanted)))) return text;

  let rest = text;
  // A host that rewrites the file may drop comments, so tables on record are ours even without their markers.
  if (had || text.includes(BEGIN)) rest = withoutTables(lines, headers);
  if (!wanted) return check(rest, "Khala's block cannot be taken out of it");
  // The block ends as the file did, so that taking it out again restores the last line.
  const next = rest === "" ? block + eol : rest + eol + block + (rest.endsWith("\n") ? eol : "");
  return check(next, `it has settings that clash with ${headers.at(-1)}`);
}

/** Whether every setting of `tables` is in force, wherever the host has moved it. */
function holds(text: string, tables: string): boolean {
  const within = (actual: unknown, expected: unknown): boolean =>
    typeof expected === "object" && expected !== null && !Array.isArray(expected)
      ? Object.entries(expected).every(([key, value]) => within((actual as Record<string, unknown>)?.[key], value))
      : JSON.stringify(actual) === JSON.stringify(expected);
  return within(parse(text), parse(tables));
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
    } else {
      if (bare.startsWith("[")) ours = prefixes.some((prefix) => bare.startsWith(prefix));
      if (!ours || (!marked && bare === "") || bare.startsWith("#")) kept.push(line);
    }
  }
  return kept.join("");
}

function check(text: string, fault: string): string {
  try {
    parse(text);
    return text;
  } catch (error) {
    throw new Error(error instanceof TomlError ? `${fault} (line ${error.line})` : fault, { cause: error });
  }
}
