import type { Project } from "../project/project.ts";

export function syncInBackground(_project: Project): () => Promise<void> {
  return async () => {};
}
