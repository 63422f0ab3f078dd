import { join } from "node:path";
import { KEY_LENGTH } from "../format/identity.ts";
import { tryOrLog } from "../store/error-log.ts";
import { readJson, replaceFile, stampOf } from "../store/files.ts";
import { sumOf } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { type Catalog, catalogOf } from "./catalog.ts";

// A briefing needs every insight's key, and working those out takes longer than ranking. So a project with many keeps
// them in a file, which counts only while the insights still begin with the very bytes that they were made from.

/** Fewer keys than this are quicker to work out than to store. */
const MANY = 1000;

interface StoredKeys {
  /** Of the insights' file at the time. */
  readonly size: number;
  readonly sum: number;
  /** In the catalog's order, without a separator. */
  readonly keys: string;
}

class Loaded {
  readonly catalogs = new WeakSet<Catalog>();
}

/** Gives the catalog's entries the keys that are stored, and stores the others if they are many. */
export function loadKeys(project: Project): void {
  const catalog = catalogOf(project);
  const { docs, position } = catalog;
  const { catalogs } = project.state(Loaded);
  if (docs.length < MANY || catalogs.has(catalog)) return;
  catalogs.add(catalog);
  const file = join(project.place.state, "keys.json");
  tryOrLog(project.place, "keep the insights' keys", () => {
    const known = storedKeys(project, catalog, file);
    for (const [at, key] of known.entries()) docs[at]?.entry.adoptKey(key);
    if (docs.length - known.length < MANY) return;
    // The last entry may not be complete yet.
    const keys = docs.slice(0, -1).map(({ entry }) => entry.key);
    const stored: StoredKeys = { size: position.size, sum: position.sum, keys: keys.join("") };
    replaceFile(file, JSON.stringify(stored));
  });
}

function storedKeys({ insights }: Project, { docs, position }: Catalog, file: string): string[] {
  const stored = readJson<StoredKeys>(file);
  if (!stored || stored.size > position.size || sumOf(insights.path, 0, stored.size) !== stored.sum) return [];
  // The checksum says nothing of the catalog if the file has changed since that was read.
  if (stampOf(insights.stat()) !== position.stamp) return [];
  const keys = stored.keys.match(new RegExp(`.{${KEY_LENGTH}}`, "g")) ?? [];
  // A later entry can make a fragment of an earlier one, and all after that move up.
  return docs[keys.length - 1]?.entry.key === keys.at(-1) ? keys : [];
}
