import { versionsAt } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import type { Place } from "../../store/place.ts";
import type { Findings } from "../compare/findings.ts";
import { isParty } from "./combine.ts";
import { isSame } from "./file-state.ts";
import { listResolutions, readContent, removeExpiredResolutions, updateResolution } from "./store.ts";
import { presenceOf } from "./traces.ts";

/** Notes when a resolution has landed: every tip of the main line has it and both sides' work. It expires a day later. */
export async function noteLanded(scratch: Scratch, place: Place, { sides }: Findings): Promise<void> {
  removeExpiredResolutions(place);
  const tips = sides.filter(isParty).filter(({ kind }) => kind === "main");
  for (const resolution of tips.length > 0 ? listResolutions(place) : []) {
    const hasLanded = ({ tree }: { tree: string }): Promise<boolean> =>
      scratch.memo(["has resolution", resolution.id, tree], async () => {
        const { files, traces } = readContent(place, resolution);
        const paths = [...files, ...traces.flat()].map(({ path }) => path);
        const there = await versionsAt(scratch.git, tree, paths);
        const hasWork = traces.every((side) => presenceOf(side, there).found.size > 0);
        return hasWork && files.every(({ path, after }) => isSame(there.get(path) ?? null, after));
      });
    if (resolution.landedAt === undefined && (await Promise.all(tips.map(hasLanded))).every(Boolean)) {
      updateResolution(place, { ...resolution, landedAt: Date.now() });
    }
  }
}
