import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasCode, KhalaError, messageOf } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { remoteSessionsFile } from "../sessions/remote.ts";
import { prepareStore } from "../store/append.ts";
import { logError } from "../store/error-log.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { connectTo } from "./connect.ts";
import { openEnvelope, RETIRED, RETIRED_NOTICE } from "./envelope.ts";
import { syncFolder } from "./folder.ts";
import { decodeInvite, encodeInvite } from "./invite.ts";
import { Keyring, newKey } from "./keyring.ts";
import { explainRefusal } from "./remedies.ts";
import { Replica } from "./replica.ts";
import { identifyRepository, requireSameRepository } from "./repository.ts";
import { type AccessOptions, type Credentials, credentialsOf, parseServer, type Server, withAccess } from "./server.ts";
import { ServerStream } from "./server-stream.ts";
import { loadSettings, removeSettings, requireSettings, type Settings, saveSettings } from "./settings.ts";

export interface EnrolOptions extends AccessOptions {
  readonly machine?: string;
}

type Draft = Omit<Settings, "enrolment">;

/** Where sync is already on, the key stays: this is then how to change the server or its token. */
export function startSync(
  project: Project,
  url: string,
  options: EnrolOptions & { replicas?: number },
): Promise<Settings> {
  const server = withAccess(parseServer(url), options);
  const earlier = loadSettings(project.place);
  // A different server would lack the notice that the key was changed, so the clone's own record is checked.
  if (earlier) new Replica(project, earlier).requireCurrentKey();
  const [key, replicas] = [earlier?.key ?? newKey(), options.replicas ?? earlier?.replicas ?? 1];
  return enrol(project, { key, server, replicas, ...ownPart(server, options, earlier) });
}

export async function joinSync(
  project: Project,
  text: string,
  options: EnrolOptions & { server?: string },
): Promise<Settings> {
  const { repository, server: invited, ...membership } = decodeInvite(text);
  await requireSameRepository(project.place.root, repository);
  const given = options.server === undefined ? undefined : parseServer(options.server);
  const server = withAccess({ ...invited, ...given, tls: invited.tls || given?.tls === true }, options);
  return enrol(project, { ...membership, server, ...ownPart(server, options, undamagedSettings(project.place)) });
}

/** Moves to a new key and stream, and empties the old stream but for a notice that stops the machines still on it. */
export async function changeKey(project: Project): Promise<Settings> {
  const old = requireSettings(project.place);
  const keyring = new Keyring(old.key);
  const slot = keyring.slot(RETIRED);
  const next = await verifyServer({ ...old, key: newKey() });
  return withServerStream(old, async (serverStream) => {
    const notice = await serverStream.replace(slot, keyring.seal(slot, { kind: "retired" }));
    // From here on the old key is of no use, so the new one must be kept whatever follows.
    const settings = save(project, next);
    await serverStream.dropBefore(notice).catch((error) => {
      const cause = `The key is changed, but the old one still works. The server would not empty the stream ${keyring.streamName}: ${messageOf(error)}.`;
      const step =
        "Delete that stream at the server once the others have joined with `khala sync invite`'s new invite.";
      throw new KhalaError("sync-failed", `${cause} ${step}`, { cause: error });
    });
    await serverStream.releaseRoom().catch((error) => logError(project.place, "shrink the old key's stream", error));
    return settings;
  });
}

/** Whether it was on. */
export function stopSync({ place }: Project): boolean {
  if (!removeSettings(place)) return false;
  forgetServer(place);
  return true;
}

export async function inviteTo(project: Project, settings: Settings): Promise<string> {
  new Replica(project, settings).requireCurrentKey();
  return encodeInvite({ ...settings, repository: await identifyRepository(project.place.root) });
}

/** Nothing is saved unless the server has been reached, has the stream, and has no notice against the key. */
async function enrol(project: Project, draft: Draft): Promise<Settings> {
  return save(project, await verifyServer(draft));
}

function verifyServer(draft: Draft): Promise<Draft> {
  const keyring = new Keyring(draft.key);
  return withServerStream(draft, async (serverStream, server) => {
    const notice = await serverStream.readSlot(keyring.slot(RETIRED));
    if (notice && openEnvelope(keyring, notice)) throw new KhalaError("sync-failed", RETIRED_NOTICE);
    return { ...draft, server };
  });
}

function save(project: Project, draft: Draft): Settings {
  prepareStore(project);
  const settings = saveSettings(project.place, draft);
  forgetServer(project.place, settings.enrolment);
  return settings;
}

async function withServerStream<T>(
  draft: Draft,
  work: (serverStream: ServerStream, learned: Server) => Promise<T>,
): Promise<T> {
  const disconnect = new AbortController();
  try {
    const { connection, server } = await connectTo(draft.server, draft.credentials, disconnect.signal);
    const serverStream = await ServerStream.open(connection, new Keyring(draft.key).streamName, draft.replicas);
    return await work(serverStream, server);
  } catch (error) {
    throw explainRefusal(draft.server, error);
  } finally {
    disconnect.abort();
  }
}

function forgetServer(place: Place, keptEnrolment?: string): void {
  const folder = syncFolder(place);
  const ledgers = readdirSync(folder).filter(
    (name) => name.startsWith("ledger-") && name !== `ledger-${keptEnrolment}`,
  );
  for (const path of [remoteSessionsFile(place), ...ledgers.map((name) => join(folder, name))])
    rmSync(path, { force: true });
}

/** What no invite holds. A machine keeps its name across a new key or token, and its files for the same server. */
function ownPart(server: Server, options: EnrolOptions, earlier?: Settings): Pick<Draft, "credentials" | "label"> {
  const isSame = earlier?.server.addresses.some((address) => server.addresses.includes(address));
  const kept: Credentials = (isSame && earlier?.credentials) || {};
  const given = credentialsOf(options);
  const { cert, certKey } = given.cert ? given : kept;
  const creds = given.creds ?? (server.token || server.user ? undefined : kept.creds);
  return { credentials: { creds, cert, certKey }, label: labelOf(options) ?? earlier?.label };
}

/** Damaged settings count as none here, because joining again is how they are repaired. */
function undamagedSettings(place: Place): Settings | undefined {
  try {
    return loadSettings(place);
  } catch (error) {
    if (hasCode(error, "sync-failed")) return undefined;
    throw error;
  }
}

function labelOf({ machine }: EnrolOptions): string | undefined {
  if (machine === undefined || /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,23}$/u.test(machine)) return machine;
  const rule = 'Use up to 24 letters, digits, "-", "_" and ".", such as "laptop".';
  throw new KhalaError("bad-input", `"${oneLine(machine)}" cannot name a machine. ${rule}`);
}
