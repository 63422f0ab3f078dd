import { inline } from "./quote.ts";

/** Such as "a, b and 3 more". */
export function shortList(items: readonly string[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function pathList(paths: readonly string[], most = 3): string {
  return shortList(
    paths.map((path) => inline(path, 120)),
    most,
  );
}
