import type { RolldownOptions } from "rolldown";

export const hostBundles: RolldownOptions[] = [
  // It runs inside OpenCode, where no package can be imported. What only sync needs is a chunk of its own.
  {
    input: { opencode: "src/hosts/opencode/plugin.ts" },
    output: { dir: "dist", chunkFileNames: "chunks/opencode-[name].js", minify: true },
  },

  { input: "src/hosts/claude/mod.ts", output: { file: "dist/claude-mod.js" } },
];
