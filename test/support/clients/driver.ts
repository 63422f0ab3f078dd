import { join } from "node:path";
import { ROOT, type Sandbox } from "../sandbox.ts";
import type { Dialect } from "./model.ts";

/** Name another `node_modules` in the variable to try other versions of the clients. */
export const CLIENTS = process.env.KHALA_TEST_CLIENTS ?? join(ROOT, "test/clients/node_modules");

/** How to run one real agent client against a scripted model. Command lines start with the program. */
export interface Driver {
  /** The host's name, and its major version where several are tested. */
  name: string;
  /** As in `khala install NAME`. */
  host: string;
  dialect: Dialect;
  /** What the user types before a name to join. */
  command: string;
  /**
   * Writes the settings of someone who has signed in and trusts the sandbox's projects, and returns the variables that
   * point the client at the model. It runs before `khala install`, and grants Khala nothing.
   */
  prepare(box: Sandbox, options: { url: string; cwd: string }): Record<string, string>;
  /** One turn without a terminal. With `resume` it goes on with the latest conversation. */
  headless(prompt: string, options: { resume: boolean }): string[];
  terminal: {
    start: string[];
    /** On screen once the client takes input. */
    ready: RegExp;
    /** The commands that start afresh and that compact, each with what the screen shows when it is done. */
    clear: { type: string; done: RegExp };
    compact: { type: string; done: RegExp };
  };
}
