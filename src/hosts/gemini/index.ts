import type { Host } from "../host.ts";
import { answer } from "./answer.ts";
import { HOST } from "./names.ts";

export const gemini: Host = {
  name: HOST,
  spawnsHooks: true,
  answer,
  setup: async () => (await import("./setup.ts")).setup,
};
