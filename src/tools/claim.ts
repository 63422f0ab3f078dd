import type { Tool } from "./tool.ts";

export const claimTools: Tool[] = [];
