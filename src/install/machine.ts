import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { dataFolder } from "../store/data-folder.ts";
import { isExecutable } from "./disk.ts";
import type { Invocation, Machine } from "./setup.ts";

export const WINDOWS = process.platform === "win32";

/** Where Khala keeps itself. None of these paths holds a version. */
export interface Layout extends Machine {
  readonly data: string;
  readonly launcher: string;
}

export function thisMachine(): Layout {
  const { env } = process;
  const home = homedir();
  const data = dataFolder();
  const launcher = join(data, "bin", WINDOWS ? "khala.cmd" : "khala");
  return {
    home,
    env,
    data,
    launcher,
    app: join(data, "app"),
    build: dirname(realpathSync(process.argv[1] as string)),
    // Windows starts a batch file only through cmd. `call` keeps cmd from stripping the path's quotes.
    launch: (...args): Invocation =>
      WINDOWS ? { command: "cmd", args: ["/d", "/c", "call", launcher, ...args] } : { command: launcher, args },
    shellLine: (...args): string =>
      WINDOWS
        ? `& ${[launcher, ...args].map((word) => `'${word.replaceAll("'", "''")}'`).join(" ")}`
        : [launcher, ...args].map(shellQuote).join(" "),
  };
}

export function shellQuote(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The user's own PATH, without the folders that npm and npx add while they run something. */
export function pathFolders({ env }: Machine): string[] {
  return (env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir) && !/node_modules[\\/]\.bin$/.test(dir));
}

export function findProgram(machine: Machine, name: string): string | undefined {
  const names = WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return pathFolders(machine)
    .flatMap((folder) => names.map((file) => join(folder, file)))
    .find(isExecutable);
}
