import type { Scratch } from "../../git/scratch.ts";
import type { Project } from "../../store/project.ts";
import { checkNow } from "../checks/on-demand.ts";
import type { Findings } from "./findings.ts";

export interface CurrentSides extends Findings {
  readonly scratch: Scratch;
}

/**
 * Scans and compares all work as it is now, this checkout's included. The sides' objects are sure to be in `scratch`
 * only until `use` ends, and no other check runs meanwhile, so copy what must last and do slow work afterwards.
 */
export function withCurrentSides<T>(project: Project, use: (current: CurrentSides) => Promise<T>): Promise<T> {
  return checkNow(project, "recent", (findings, scratch) => use({ ...findings, scratch }));
}
