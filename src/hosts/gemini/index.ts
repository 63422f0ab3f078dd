import type { Host } from "../host.ts";
import { answer } from "./answer.ts";
import { HOST } from "./names.ts";

export const gemini: Host = {
  name: HOST,
  spawnsHooks: true,
  answer,
  instructions: { label: "Gemini CLI", groups: [["GEMINI.md"]], imports: true },
  setup: async () => (await import("./setup.ts")).setup,
};
