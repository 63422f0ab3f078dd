import { authorOf } from "../format/author.ts";
import type { Entry } from "../format/entries.ts";
import { harmless } from "../format/harmless.ts";
import { redact } from "../format/secrets.ts";
import { localTime } from "../format/time.ts";

/** Writers' names exactly as the page has them, so that it can ask for them back. Each is redacted once. */
export class ShownNames {
  readonly #byAuthor = new Map<string, string>();

  of(entry: Entry): string {
    const author = authorOf(entry);
    let name = this.#byAuthor.get(author);
    if (name === undefined) {
      // A copy, since a part of a string keeps all of that string in memory, and this one is cut from the file.
      const kept = structuredClone(author);
      name = harmless(redact(kept).text);
      this.#byAuthor.set(kept, name);
    }
    return name;
  }
}

/** A time written without a zone is this machine's. The browser may be in another, so the zone is spelled out. */
export function withZone(at: string | null): string | null {
  if (at === null || /T.*[Z+-]/.test(at)) return at;
  return localTime(new Date(at.includes("T") ? at : `${at}T00:00`));
}
