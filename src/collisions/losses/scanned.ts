import { pathOfName } from "../../git/edit-tree.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import type { Scanned } from "../compare/scans.ts";
import { keepUncommitted } from "./keep.ts";
import { reviewWork } from "./review.ts";

/** Brings the copies up to date with a scan, which is how most files that shell commands wrote become known. */
export async function keepScanned(project: Project, { checkout, before, after, isWhole }: Scanned): Promise<void> {
  const files = after?.files ?? [];
  const versions = new Map(before?.files.map(({ name, version }) => [name, version]));
  const paths = files.filter(({ name, version }) => versions.get(name) !== version).map(({ name }) => pathOfName(name));
  for (const worker of paths.length > 0 ? checkout.workers : []) {
    reviewWork(sessionOf(project, worker), { paths, isOwnerBusy: true });
  }
  if (isWhole)
    keepUncommitted(
      project,
      checkout.path,
      files.map(({ name }) => pathOfName(name)),
    );
}
