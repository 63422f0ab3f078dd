import { COUNT, TEXT, TEXT_OR_TEXTS } from "./arguments.ts";
import { defineTool } from "./tool.ts";

export const changesTool = defineTool(
  { session: TEXT, paths: TEXT_OR_TEXTS, page: COUNT },
  {
    name: "changes",
    description: "A session's diff.",
    isReadOnly: true,
    async run({ project, place, worker }, { session, paths, page }, cwd) {
      const { findChanges } = await import("../collisions/changes/changes.ts");
      const { changesPage } = await import("../collisions/changes/pages.ts");
      const { changes } = await findChanges(project, { place, name: worker.name, cwd }, { session, paths });
      return changesPage(
        changes,
        page || 1,
        (next) => `call this again with \`page: ${next}\`, or narrow it by \`paths\``,
      );
    },
  },
);
