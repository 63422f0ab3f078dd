import type { Project } from "./project.ts";

/** Called before every read on behalf of a person or a session. */
export function takeIn(_project: Project): void {}
