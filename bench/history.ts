import { execFileSync } from "node:child_process";
import { LIMITS, shorten } from "../src/format/limits.ts";
import { redact } from "../src/format/secrets.ts";

export interface Commit {
  title: string;
  body: string;
  paths: string[];
}

/** The non-merge commits of a repository that touch 1 to 10 files, newest first, with 300 characters of each body. */
export function readHistory(repository: string): Commit[] {
  const format = "--format=%x1e%s%x1f%b%x1f";
  const args = ["-C", repository, "-c", "core.quotePath=false", "log", "--no-merges", "--no-renames", "--name-only"];
  return execFileSync("git", [...args, format], { encoding: "utf8", maxBuffer: 1 << 30 })
    .split("\x1e")
    .map((record) => {
      const [title = "", body = "", files = ""] = record.split("\x1f");
      return { title, body: [...body.trim()].slice(0, 300).join(""), paths: files.split("\n").filter(Boolean) };
    })
    .filter(({ paths }) => paths.length >= 1 && paths.length <= 10);
}

/** Real text within a field's limit. Khala refuses an empty body, which many commits have. */
export function asField(text: string, field: "title" | "body" | "message"): string {
  return shorten(redact(text.replace(/\s+/g, " ").trim()).text, LIMITS[field]) || "-";
}
