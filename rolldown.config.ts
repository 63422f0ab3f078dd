import { rmSync } from "node:fs";
import { defineConfig, type RolldownOptions } from "rolldown";
import { commandBundles } from "./scripts/bundles/command.ts";
import { hostBundles } from "./scripts/bundles/hosts.ts";
import { webBundles } from "./scripts/bundles/web.ts";
import { notices } from "./scripts/notices.ts";

rmSync("dist", { recursive: true, force: true });

const bundles: RolldownOptions[] = [
  ...commandBundles,
  { input: "src/index.ts", output: { file: "dist/index.js", codeSplitting: false } },
  ...hostBundles,
  ...webBundles,
];

export default defineConfig(
  bundles.map((bundle) => ({
    platform: "node",
    // jsonc-parser's `main` loads its parts in a way that no bundler can follow.
    resolve: { mainFields: ["module", "main"] },
    ...bundle,
    plugins: [bundle.plugins, notices()],
  })),
);
