import { lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/fixture.ts";

/** A sandbox with an awkward HOME, and a PATH on which no agent client and no `khala` can be found. */
export function machine() {
  const box = sandbox();
  const home = box.folder("집 o'neil $HOME");
  const bin = box.folder("bin");
  symlinkSync(process.execPath, join(bin, "node"));
  Object.assign(box.env, { HOME: home, USERPROFILE: home, PATH: bin });
  const data = join(home, ".local/share/khala");
  return { box, home, data, launcher: join(data, "bin/khala"), plugin: join(home, ".claude/skills/khala") };
}

/** Everything under a folder: each path with its mode and its bytes or target. */
export function snapshot(folder: string) {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const content = stats.isFile() ? readFileSync(path, "latin1") : stats.isSymbolicLink() && readlinkSync(path);
    return [name, { mode: stats.mode, content }];
  });
  return Object.fromEntries(entries);
}
