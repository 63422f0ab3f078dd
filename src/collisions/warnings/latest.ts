import { stampOf, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { type Findings, findingsFile, overlapFolder, readFindings } from "../compare/findings.ts";

class Latest {
  stamp = "";
  findings: Findings = { sides: [], comparisons: [] };
}

/** Changes with the findings. Empty while there are none. */
export function findingsStamp({ place }: Project): string {
  return stampOf(statOf(findingsFile(overlapFolder(place))));
}

/** The latest check's findings, for one `stat` while they stay the same. */
export function latestFindings(project: Project): Findings {
  const [latest, stamp] = [project.state(Latest), findingsStamp(project)];
  if (stamp !== latest.stamp) Object.assign(latest, { stamp, findings: readFindings(overlapFolder(project.place)) });
  return latest.findings;
}
