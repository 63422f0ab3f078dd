import { basename, join } from "node:path";
import { hasWord } from "../format/words.ts";
import type { Place } from "../store/place.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { checkIgnore } from "./check-ignore.ts";
import { headMovedAt } from "./head.ts";
import { askGit, linesOf, runGit } from "./run.ts";

// What git knows of a checkout's files, present and past. Each question covers any number of files.

/** Paths by their last segment, each with what was asked about it. */
export class FilesByName<T> {
  readonly #byName = new Map<string, [path: string, fact: T][]>();

  constructor(files: Iterable<[path: string, fact: T]>) {
    for (const file of files) {
      const namesakes = this.#byName.get(basename(file[0]));
      if (namesakes) namesakes.push(file);
      else this.#byName.set(basename(file[0]), [file]);
    }
  }

  /** Those that have this path, or end in it. */
  endingIn(end: string): [path: string, fact: T][] {
    return this.#byName.get(basename(end))?.filter(([path]) => path === end || path.endsWith(`/${end}`)) ?? [];
  }
}

const MOST_ANSWERS = 50_000;
const UNTRACKED_MS = 10_000;
const MOST_OLD_BYTES = 32 << 20;
const MOST_FILE_BYTES = 1 << 20;

const tracked = new Answers<FilesByName<{ isSparse: boolean }>>();
const deleted = new Answers<{ since: number; files: FilesByName<number> }>();
const ignored = new Answers<boolean>(MOST_ANSWERS);
const untracked = new Answers<FilesByName<null> | null>();
const words = new Answers<boolean>(MOST_ANSWERS);

/** The files of the index and of HEAD, whether or not they are on disk. Undefined where git gives no answer. */
export function trackedFiles(place: Place): FilesByName<{ isSparse: boolean }> | undefined {
  const { git, checkout } = place;
  if (!git) return undefined;
  return tracked.get(checkout, historyStamp(git) + stampOfFiles([join(git.folder, "index")]), () => {
    // Before the first commit there is only the index.
    const list = (...more: string[]): string | undefined => askGit(checkout, ["ls-files", "-z", "-t", ...more]);
    const listing = list("--with-tree=HEAD") ?? list();
    if (listing === undefined) return undefined;
    return new FilesByName(fields(listing).map((line) => [line.slice(2), { isSparse: line[0] === "S" }]));
  });
}

/** Files with uncommitted changes, relative to the checkout. Starts git each time. */
export function uncommittedFiles({ git, checkout }: Place): string[] {
  const status = git && askGit(checkout, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  if (status === undefined) return [];
  const pathsOf = (lines: readonly string[]): string[] => lines.map((line) => line.slice(3));
  const lines = fields(status);
  // That spares `isUntracked` a second walk of the checkout.
  untrackedFiles(checkout, () => pathsOf(lines.filter((line) => line[0] === "?")));
  return pathsOf(lines);
}

/** Whether a new file that is not ignored has a path, or ends in it. True where git gives no answer. */
export function isUntracked({ git, checkout }: Place, end: string): boolean {
  const files = untrackedFiles(checkout, () => {
    const listing = git ? askGit(checkout, ["ls-files", "-z", "--others", "--exclude-standard"]) : "";
    return listing === undefined ? undefined : fields(listing);
  });
  return files?.endingIn(end).length !== 0;
}

/** No file changes when a new one appears, and git has to walk the whole checkout, so a list holds for a while. */
function untrackedFiles(checkout: string, list: () => string[] | undefined): FilesByName<null> | null {
  return untracked.get(checkout, `${Math.floor(Date.now() / UNTRACKED_MS)}`, () => {
    const paths = list();
    return paths ? new FilesByName(paths.map((path) => [path, null])) : null;
  });
}

/** The files that left HEAD's line of history since then, or earlier too, each with when. Times are in seconds. */
export function deletedFiles(place: Place, since: number): FilesByName<number> {
  if (!place.git || (headMovedAt(place) ?? Infinity) < since * 1000) return new FilesByName([]);
  const earliest = Math.min(since, deleted.last(place.checkout)?.since ?? since);
  const answer = deleted.get(place.checkout, `${historyStamp(place.git)} ${earliest}`, () => {
    const options = ["--first-parent", "-m", "--diff-filter=D", "--no-renames", "--name-only", "-z"];
    const log = askGit(place.checkout, ["log", ...options, `--max-age=${earliest}`, "--format=%x01%ct", "HEAD", "--"]);
    const files = (log ?? "").split("\x01").flatMap((commit) => {
      const [time, ...paths] = fields(commit);
      return paths.map((path): [string, number] => [path.replace(/^\n/, ""), Number(time)]);
    });
    return { since: earliest, files: new FilesByName(files) };
  });
  return answer.files;
}

/** Those of the paths that git is told to ignore, as a file or as a folder. None where git gives no answer. */
export function ignoredFilesOrFolders({ git, checkout }: Place, paths: readonly string[]): Set<string> {
  if (!git) return new Set();
  const stamp = stampOfFiles([join(checkout, ".gitignore"), join(git.common, "info", "exclude")]);
  let listed: Set<string> | undefined;
  const isIgnored = (path: string): boolean => {
    // A pattern for folders matches a path that is not on disk only if it ends in a slash.
    listed ??= checkIgnore(
      paths.flatMap((each) => [each, `${each}/`]),
      (args, options) => runGit(checkout, args, options).output ?? "",
    );
    return listed.has(path) || listed.has(`${path}/`);
  };
  return new Set(paths.filter((path) => ignored.get(`${checkout}\0${path}`, stamp, () => isIgnored(path))));
}

/** Tells whether one of these versions, each a `COMMIT:PATH`, has a word. All are read at the first new question. */
export function oldWords(place: Place, versions: readonly string[]): (version: string, word: string) => boolean {
  let texts: Map<string, string> | undefined;
  return (version, word) =>
    place.git !== undefined &&
    words.get(`${place.git.common}\0${version}\0${word}`, "", () => {
      texts ??= oldTexts(place, [...new Set(versions)]);
      return hasWord(texts.get(version) ?? "", word);
    });
}

/** Only files of ordinary size are among them. */
function oldTexts({ checkout }: Place, wanted: readonly string[]): Map<string, string> {
  const lines = linesOf(askGit(checkout, ["cat-file", "--batch-check"], wanted.map((each) => `${each}\n`).join("")));
  const blobs = lines.map((line) => /^(\w+) blob (\d+)$/.exec(line)?.slice(1) ?? []);
  const sizes = new Map(
    blobs.flatMap(([id, size]) => (id && Number(size) <= MOST_FILE_BYTES ? [[id, Number(size)]] : [])),
  );
  let bytes = 0;
  const ids = [...sizes.keys()].filter((id) => {
    bytes += sizes.get(id) ?? 0;
    return bytes <= MOST_OLD_BYTES;
  });
  if (ids.length === 0) return new Map();
  // Sizes count bytes and the output is decoded, so the texts are told apart by a header that none of them can hold.
  const header = `khala-${Math.random()}`;
  const output = askGit(checkout, ["cat-file", `--batch=${header}`], `${ids.join("\n")}\n`) ?? "";
  const texts = new Map(
    output
      .split(header)
      .slice(1)
      .map((text, index) => [ids[index], text]),
  );
  return new Map(
    wanted.flatMap((each, index) => {
      const text = texts.get(blobs[index]?.[0]);
      return text === undefined ? [] : [[each, text]];
    }),
  );
}

/** Changes when HEAD moves. Where git keeps no log of that, the index changes with it. */
function historyStamp({ folder }: NonNullable<Place["git"]>): string {
  return stampOfFiles([join(folder, "logs", "HEAD")]) || stampOfFiles([join(folder, "index")]);
}

function fields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}
