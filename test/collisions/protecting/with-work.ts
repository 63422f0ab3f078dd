import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { scene, WORK } from "./scene.ts";

export const ALARM = /are gone|moved off the disk|were popped/;
export const BINARY = Buffer.from([0, 255, 1, 2, 13, 10, 200]);

export function withWork(files = {}) {
  const stage = scene(files);
  const auth = stage.session("auth");
  auth.write({ "app.txt": WORK, "src/new.txt": "new\n" });
  const keptFiles = () => {
    const folder = join(stage.main, ".git/khala/kept");
    const all = existsSync(folder) ? readdirSync(folder, { recursive: true }).map((name) => join(folder, name)) : [];
    return all.filter((path) => statSync(path).isFile());
  };
  const isKept = (text) => keptFiles().some((path) => readFileSync(path, "latin1").includes(text));
  return { ...stage, auth, keptFiles, isKept };
}
