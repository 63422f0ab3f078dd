import { messageOf } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { readRange, statOf } from "../store/files.ts";
import { Lock } from "../store/lock.ts";
import type { Place } from "../store/place.ts";
import { RETIRED, RETIRED_NOTICE } from "./envelope.ts";
import { leaderLock, ledgerFile } from "./folder.ts";
import { readReport } from "./report.ts";
import { loadSettings, type Settings } from "./settings.ts";

/** More than one batch of the ledger. */
const TAIL_BYTES = 64 << 10;

/** Why this clone is out of touch with the other machines, if it is. Quick enough for a status line. */
export function syncProblem(place: Place): string | undefined {
  try {
    const settings = loadSettings(place);
    return settings && problemWith(place, settings);
  } catch (error) {
    // Such as damaged settings, which stop sync too.
    return oneLine(messageOf(error));
  }
}

function problemWith(place: Place, settings: Settings): string | undefined {
  if (isRetired(place, settings)) return RETIRED_NOTICE;
  const report = readReport(place, settings);
  if (!report?.lastError) return undefined;
  const isDisconnected = !report.connected && report.pid === Lock.holder(leaderLock(place));
  return isDisconnected || report.isFull ? oneLine(report.lastError.message) : undefined;
}

/** Nothing is read after the notice of a rekey, so it is at the ledger's end. */
function isRetired(place: Place, { enrolment }: Settings): boolean {
  const path = ledgerFile(place, enrolment);
  const size = statOf(path)?.size;
  return size !== undefined && readRange(path, Math.max(0, size - TAIL_BYTES), size).includes(`"${RETIRED}"]`);
}
