import type { RolldownOptions } from "rolldown";

/** These are behind a `require` that few commands reach, and bundlers split only at `import()`. */
const REQUIRED = ["picomatch", "unbash"];

// CommonJS, because Node starts it sooner. Whatever is behind an `import()` is a chunk that loads on demand.
const command: RolldownOptions = {
  input: { khala: "src/cli/main.ts" },
  external: REQUIRED,
  output: {
    dir: "dist",
    paths: Object.fromEntries(REQUIRED.map((name) => [name, `./${name}.cjs`])),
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

const required = REQUIRED.map(
  (name): RolldownOptions => ({
    input: name,
    output: { file: `dist/chunks/${name}.cjs`, format: "cjs", minify: true, charset: "ascii" },
  }),
);

export const commandBundles = [command, ...required];
