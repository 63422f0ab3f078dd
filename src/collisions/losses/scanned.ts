import { pathOfName } from "../../git/edit-tree.ts";
import type { Project } from "../../store/project.ts";
import type { Scanned } from "../compare/scans.ts";
import { keepUncommitted } from "./feature.ts";

export async function keepScanned(project: Project, { checkout, after, isWhole }: Scanned): Promise<void> {
  const paths = isWhole ? (after?.files ?? []).map(({ name }) => pathOfName(name)) : [];
  keepUncommitted(project, checkout.path, paths);
}
