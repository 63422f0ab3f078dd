import { server } from "./v1/plugin.ts";
import { setup } from "./v2/plugin.ts";

/** Both major versions load the same file. Version 1 calls `server`, and version 2 calls `setup`. */
export default { id: "khala", server, setup };
