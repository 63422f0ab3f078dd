import { openScratch, type Scratch } from "../../git/scratch.ts";
import { workers } from "../../sessions/workers.ts";
import type { Project } from "../../store/project.ts";
import { check, checkoutsOf } from "../checks/run.ts";
import { type Findings, overlapFolder } from "./findings.ts";

export interface CurrentSides extends Findings {
  readonly scratch: Scratch;
}

/**
 * Scans and compares all work as it is now, this checkout's included. The sides' objects are sure to be in `scratch`
 * only until `use` ends, and no other check runs meanwhile, so copy what must last and do slow work afterwards.
 */
export async function withCurrentSides<T>(project: Project, use: (current: CurrentSides) => Promise<T>): Promise<T> {
  const { place } = project;
  const findings = await check(project, [...new Set([...checkoutsOf(workers(project)), place.checkout])]);
  return use({ ...findings, scratch: await openScratch(overlapFolder(place), place.checkout) });
}
