import type { RolldownOptions } from "rolldown";

export const hostBundles: RolldownOptions[] = [
  { input: "src/hosts/claude/mod.ts", output: { file: "dist/claude-mod.js" } },
];
