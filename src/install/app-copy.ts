// `app` is a link to one of `builds/`. Node resolves it once, at start, so a running server goes on loading its own
// build's chunks after an upgrade has moved the link.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { KhalaError } from "../errors.ts";
import { makeFolder } from "./disk.ts";
import { type Layout, WINDOWS } from "./machine.ts";

/** How long a replaced build is kept for the sessions that still run it. */
const KEEP_MS = 30 * 24 * 3_600_000;

/** Dot files do not count: a file manager may add them, and the build of an earlier release holds some. */
function fingerprint(folder: string): string {
  const hash = createHash("sha256");
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const file = join(folder, name);
    if (fs.statSync(file).isFile() && !basename(name).startsWith(".")) hash.update(name).update(fs.readFileSync(file));
  }
  return hash.digest("hex").slice(0, 12);
}

const isWhole = (build: string): boolean => fs.existsSync(build) && fingerprint(build) === basename(build);

export function copyState({ app, build: source }: Layout): "missing" | "damaged" | "other" | "current" {
  if (!fs.existsSync(app)) return "missing";
  const build = fs.realpathSync(app);
  if (!isWhole(build)) return "damaged";
  return basename(build) === fingerprint(source) ? "current" : "other";
}

/** A damaged copy that installed itself would pass for a sound build from then on. */
export function requireSoundSource({ data, build }: Layout): void {
  const builds = join(data, "builds");
  if (!fs.existsSync(builds) || dirname(build) !== fs.realpathSync(builds) || isWhole(build)) return;
  const next = "Run `npm run setup` in Khala's clone.";
  throw new KhalaError("install-failed", `Files in ${build} are missing or changed, so it cannot mend itself. ${next}`);
}

export function installCopy({ app, data, build: source }: Layout, made: Set<string>): void {
  const builds = join(data, "builds");
  const build = join(builds, fingerprint(source));
  makeFolder(builds, made);
  if (!isWhole(build)) {
    const draft = `${build}.${process.pid}`;
    fs.cpSync(source, draft, { recursive: true, dereference: true });
    fs.rmSync(build, { recursive: true, force: true });
    fs.renameSync(draft, build);
  }
  const now = new Date();
  for (const folder of [build, app].filter((path) => fs.existsSync(path))) fs.utimesSync(folder, now, now);

  const link = `${app}.${process.pid}`;
  fs.symlinkSync(build, link, "junction");
  // Windows cannot rename over a junction, and no system can over a real folder, which a backup tool may leave.
  if (WINDOWS || fs.lstatSync(app, { throwIfNoEntry: false })?.isDirectory()) {
    fs.rmSync(app, { recursive: true, force: true });
  }
  fs.renameSync(link, app);

  for (const old of fs.readdirSync(builds).map((name) => join(builds, name))) {
    if (fs.statSync(old).mtimeMs < now.getTime() - KEEP_MS) fs.rmSync(old, { recursive: true });
  }
}

export function removeCopy({ app, data }: Layout): void {
  for (const path of [app, join(data, "builds")]) fs.rmSync(path, { recursive: true, force: true });
}
