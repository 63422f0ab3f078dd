import type { Check } from "../store/check.ts";

/** A program and its arguments, to be started without a shell. */
export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
}

/** What a host's description may depend on. But for `build`, its paths stay the same across upgrades. */
export interface Machine {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The folder that holds the installed copy of `dist/`. */
  readonly app: string;
  /** The `dist/` that is being installed. For reading only: a path into it would not last. */
  readonly build: string;
  /** `khala ARGS` through the launcher, for a host that takes a program and its arguments. */
  launch(...args: string[]): Invocation;
  /** The same as one quoted line, for a host that hands it to a shell (PowerShell on Windows). */
  shellLine(...args: string[]): string;
}

/** A whole file of Khala's own. One that is already there and is someone else's is refused. */
export interface FileEdit {
  readonly kind: "file";
  readonly file: string;
  readonly text: string;
  readonly executable?: boolean;
}

/** In a JSON or JSONC file: `json-key` sets the key at `path`, and `json-item` appends to the array at `path`. */
export interface JsonEdit {
  readonly kind: "json-key" | "json-item";
  readonly file: string;
  readonly path: readonly string[];
  readonly value: unknown;
  /** For an item: a pattern for the JSON of its other forms, such as another machine's in synced settings. They go. */
  readonly replaces?: string;
}

/** Whole tables, each starting with its `[header]`, kept between two marker comments. At most one for a file. */
interface TomlEdit {
  readonly kind: "toml-block";
  readonly file: string;
  readonly text: string;
}

/** `file` is absolute. Missing folders, files and JSON parents are made, and go again on uninstall. */
export type Edit = FileEdit | JsonEdit | TomlEdit;

/** The user's `/khala status`, as the host would pass it to Khala. */
export interface SampleHook {
  /** `mcp` calls the `hook` tool of a server. `stdin` gives the payload to a program, which prints the answer. */
  readonly via: "mcp" | "stdin";
  readonly program: Invocation;
  readonly payload: object;
}

/** The one description of a host's installation, which dry run, install, uninstall and doctor all read. */
export interface HostSetup {
  /** The product's name, as people know it. */
  readonly title: string;
  /** The host is present if this program is on PATH, or if `folder` exists. */
  readonly program: string;
  /** `install` refuses an older program, and `doctor` fails it. */
  readonly leastVersion: string;
  /** It keeps updates of itself in the user's home folder, so only there does `--version` tell what runs. */
  readonly updatesItself?: boolean;
  /** The host's user-level configuration folder, after whatever variable moves it. Always absolute. */
  folder(machine: Machine): string;
  edits(machine: Machine): readonly Edit[];
  /** What the user must still do, and how to join. Printed after an install, one sentence each. */
  readonly steps: readonly string[];
  /** What `doctor` sends, by the command that `edits` installs. */
  sampleHook(machine: Machine, session: { readonly id: string; readonly cwd: string }): SampleHook;
  /** Whatever else `doctor` should look at, once the host is installed. */
  checks?(machine: Machine): readonly Check[];
}

export interface NamedSetup extends HostSetup {
  readonly name: string;
}
