import { FLAG, TEXT } from "./arguments.ts";
import { defineTool } from "./tool.ts";

export const resolveTool = defineTool(
  { done: FLAG, abort: FLAG, session: TEXT },
  {
    name: "resolve",
    description: "Get a merged copy of your and a session's work, to settle conflicts or test. `done` records it.",
    answersAtLength: true,
    async run({ project, place, worker }, options) {
      const { resolve } = await import("../collisions/resolve/resolve.ts");
      return (await resolve(project, { place, name: worker.name, channel: "tools" }, options)).text;
    },
  },
);
