import { readFileSync, type Stats, statSync } from "node:fs";
import { hasCode } from "../../errors.ts";
import type { Place } from "../../store/place.ts";

const MOST_FILE_BYTES = 1 << 20;
const MOST_KEPT_BYTES = 32 << 20;
/** Paths come from free text, so these errors only mean that there is no such file. */
const NO_FILE = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP", "EACCES", "EPERM", "EINVAL"];

/** False for a pattern, and for what is or may be outside. */
export function isInCheckout(path: string): boolean {
  return !/[*?\0\n]|^[~/]|(?:^|[/\\])\.\.(?:$|[/\\])|^\w:/.test(path);
}

/** A checkout's files, each looked at once, for one answer. */
export class CheckoutFiles {
  readonly #checkout: string;
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #texts = new Map<string, string | undefined>();
  #keptBytes = 0;

  constructor({ checkout }: Place) {
    this.#checkout = checkout;
  }

  exists(path: string): boolean {
    return this.#stat(path) !== undefined;
  }

  isFolder(path: string): boolean {
    return this.#stat(path)?.isDirectory() === true;
  }

  /** Undefined for anything but a readable file of ordinary size. */
  text(path: string): string | undefined {
    if (this.#texts.has(path)) return this.#texts.get(path);
    const stat = isInCheckout(path) ? this.#stat(path) : undefined;
    const isText = stat?.isFile() && stat.size <= MOST_FILE_BYTES;
    const text = isText ? unlessNoFile(() => readFileSync(`${this.#checkout}/${path}`, "latin1")) : undefined;
    this.#keptBytes += text?.length ?? 0;
    if (this.#keptBytes <= MOST_KEPT_BYTES) this.#texts.set(path, text);
    return text;
  }

  #stat(path: string): Stats | undefined {
    if (!this.#stats.has(path)) {
      this.#stats.set(
        path,
        unlessNoFile(() => statSync(`${this.#checkout}/${path}`, { throwIfNoEntry: false })),
      );
    }
    return this.#stats.get(path);
  }
}

function unlessNoFile<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, ...NO_FILE)) return undefined;
    throw error;
  }
}
