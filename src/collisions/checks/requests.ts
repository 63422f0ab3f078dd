import { rmSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../../format/hash.ts";
import { namesIn, randomToken, readJson, replaceFile, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { checksFolder } from "./lock.ts";

// Hooks leave word of what has changed, for whichever process checks next. No clock is involved, so none can delay it.

export interface ScanRequest {
  readonly checkoutId: string;
  /** The files that were edited. Absent where anything may have changed, as after a shell command. */
  readonly paths?: readonly string[] | undefined;
}

export interface PendingRequest extends ScanRequest {
  readonly file: string;
}

export function requestScan(place: Place, request: ScanRequest): void {
  if (!place.git) return;
  // Where no check comes, as for a session without hooks, requests for a whole checkout must not pile up.
  const name = request.paths ? randomToken() : hash(request.checkoutId);
  const file = join(checksFolder(place), `request-${name}.json`);
  if (!statOf(file)) replaceFile(file, JSON.stringify(request));
}

export function pendingRequests(place: Place): PendingRequest[] {
  const folder = checksFolder(place);
  return namesIn(folder).flatMap((name) => {
    const request = /^request-\w+\.json$/.test(name) ? readJson<ScanRequest>(join(folder, name)) : undefined;
    return request ? { ...request, file: join(folder, name) } : [];
  });
}

/** Call it before the scan, so that a request made during that is not lost. After a kill, a routine scan makes up for it. */
export function closeRequests(requests: readonly PendingRequest[]): void {
  for (const { file } of requests) rmSync(file, { force: true });
}
