import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { KhalaError } from "../errors.ts";
import { isHomeOrTop, locate } from "../git/locate.ts";
import { statOf } from "../store/files.ts";

// Desktop clients start their servers in the home folder or in `/`, and name the open project as a root.

const ROOTS = "roots";

/** The answer that makes the client repeat its request with its roots, if `cwd` is no project and it has any. */
export function askForRoots(server: Server, { mcpReq }: ServerContext, cwd: string): InputRequiredResult | undefined {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
  const capabilities = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  if (mcpReq.inputResponses || !capabilities?.roots || !statOf(cwd) || !isHomeOrTop(cwd)) return undefined;
  return inputRequired({ inputRequests: { [ROOTS]: inputRequired.listRoots() } });
}

/** `cwd`, or the client's root in its place. A store in the home folder would be one that no other session reads. */
export function projectFolder({ mcpReq }: ServerContext, cwd: string): string {
  if (!isHomeOrTop(cwd)) return cwd;
  const response = inputResponse(mcpReq.inputResponses, ROOTS);
  const folders = (response.kind === "roots" ? response.roots : [])
    .flatMap(({ uri }) => localPath(uri) ?? [])
    .filter((path) => statOf(path)?.isFile() === false && !isHomeOrTop(path));
  const stores = new Set(folders.map((folder) => locate(folder).store));
  if (stores.size <= 1 && (folders[0] || process.env.KHALA_DIR)) return folders[0] ?? cwd;
  const cause = stores.size > 1 ? `Several projects are open: ${folders.join(", ")}.` : `${cwd} is not a project.`;
  throw new KhalaError(
    "not-found",
    `${cause} Call \`join\` with the project's absolute path as \`cwd\`. Ask the user if unsure.`,
  );
}

function localPath(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    // A root may be on another machine.
    return undefined;
  }
}
