import { LRUCache } from "lru-cache";
import { digest, type Scratch } from "../../git/scratch.ts";

const MAX_BYTES = 32 << 20;
const MAX_VERDICTS = 10_000;

/** Like `scratch.memo`, for results so large that keeping one for every edit would fill the memory. */
export async function remember<T extends { readonly bytes: number } | undefined>(
  scratch: Scratch,
  key: readonly string[],
  compute: () => Promise<T>,
): Promise<T> {
  const cache = await scratch.memo(["large results"], async () => new LRUCache<string, object>({ maxSize: MAX_BYTES }));
  const name = key.join(" ");
  const known = cache.get(name) as T | undefined;
  if (known) return known;
  const result = await compute();
  // The very largest, such as a year of the main line, are the slowest to make again.
  if (result) cache.set(name, result, { size: Math.min(result.bytes + 1000, MAX_BYTES / 4) });
  return result;
}

/** The same for small results of which there can be thousands. They must outlast the files that were read for them. */
export async function rememberVerdict<T>(
  scratch: Scratch,
  key: readonly string[],
  compute: () => Promise<T>,
): Promise<T> {
  const cache = await scratch.memo(["verdicts"], async () => new LRUCache<string, [unknown]>({ max: MAX_VERDICTS }));
  const name = digest(key.join(" "));
  const verdict = cache.get(name) ?? [await compute()];
  cache.set(name, verdict);
  return verdict[0] as T;
}
