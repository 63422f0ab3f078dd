import { FLAG } from "./arguments.ts";
import { defineTool } from "./tool.ts";

export const resolveTool = defineTool(
  { done: FLAG, abort: FLAG },
  {
    name: "resolve",
    description: "Settle conflicts in a merged copy.",
    answersAtLength: true,
    async run({ project, place, worker }, options) {
      const { resolve } = await import("../collisions/resolve/resolve.ts");
      return (await resolve(project, { place, name: worker.name, channel: "tools" }, options)).text;
    },
  },
);
