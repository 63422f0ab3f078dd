import type { RolldownOptions } from "rolldown";

// CommonJS, because Node starts it sooner. Whatever is behind an `import()` is a chunk that loads on demand.
export const commandBundle: RolldownOptions = {
  input: { khala: "src/cli/main.ts" },
  output: {
    dir: "dist",
    format: "cjs",
    minify: true,
    entryFileNames: "[name].cjs",
    chunkFileNames: "chunks/[name].cjs",
    dynamicImportInCjs: false,
    // Nearly every command needs these and all that they import, and one large chunk loads sooner than a dozen small.
    codeSplitting: {
      groups: [{ name: "core", test: /src[\\/](?:hub[\\/]hub|hosts[\\/]registry|version)\.ts$/ }],
    },
  },
};
