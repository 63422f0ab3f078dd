import type { RolldownOptions } from "rolldown";

// CommonJS, because Node starts it sooner. Whatever is behind an `import()` is a chunk that loads on demand.
const command: RolldownOptions = {
  input: { khala: "src/cli/main.ts" },
  external: ["picomatch"],
  output: {
    dir: "dist",
    paths: { picomatch: "./picomatch.cjs" },
    format: "cjs",
    minify: true,
    charset: "ascii",
    entryFileNames: "[name].cjs",
    chunkFileNames: "chunks/[name].cjs",
    dynamicImportInCjs: false,
    // Nearly every command needs these and all that they import, and one large chunk loads sooner than a dozen small.
    codeSplitting: {
      groups: [{ name: "core", test: /src[\\/](?:hub[\\/]hub|hosts[\\/]registry|version)\.ts$/ }],
    },
  },
};

// It is behind a `require` that few commands reach, and bundlers split only at `import()`.
const picomatch: RolldownOptions = {
  input: "picomatch",
  output: { file: "dist/chunks/picomatch.cjs", format: "cjs", minify: true },
};

export const commandBundles = [command, picomatch];
