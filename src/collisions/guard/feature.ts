import type { Feature } from "../../sessions/feature.ts";
import { stopCommand } from "./guard.ts";

export const guard: Feature = { job: "check a command before it runs", beforeCommand: stopCommand };
