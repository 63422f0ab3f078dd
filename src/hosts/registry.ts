import { claude } from "./claude/index.ts";
import type { Host } from "./host.ts";

export const hosts: readonly Host[] = [claude];
