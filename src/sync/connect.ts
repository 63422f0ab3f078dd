import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { credsAuthenticator, type NatsConnection, type NodeConnectionOptions } from "@nats-io/transport-node";
import { pause } from "./pause.ts";
import { explainNoConnection, isConclusive } from "./remedies.ts";
import type { Credentials, Server } from "./server.ts";
import { connect } from "./transport.ts";

/** How long the server has to answer anything. */
export const TIMEOUT_MS = 5000;
const SILENCE_MS = 1000;

export interface Connected {
  readonly connection: NatsConnection;
  /** The settings, with what the connection revealed. */
  readonly server: Server;
}

/**
 * Connects to whichever of the given addresses answers first, or failing that to another node of their cluster.
 * The connection lasts until `signal` aborts. It does not reconnect: each new one has to check what the server lost.
 */
export async function connectTo(server: Server, credentials: Credentials, signal: AbortSignal): Promise<Connected> {
  const first = async (addresses: string[]): Promise<Connected> => {
    const preferred = server.tlsFirst ?? false;
    const attempts = [preferred, !preferred].flatMap((tlsFirst) =>
      addresses.map((address) => ({ address, tlsFirst, end: new AbortController() })),
    );
    const endAll = (except?: AbortController): void => {
      for (const { end } of attempts) if (end !== except) end.abort();
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", () => endAll());
    const pending = new Map<string, Promise<NatsConnection>>();
    const winner = await Promise.any(
      attempts.map(async ({ address, tlsFirst, end }) => {
        const earlier = pending.get(address);
        const options = { ...optionsFor(address, { ...server, tlsFirst }, credentials), signal: end.signal };
        const connecting = earlier ? otherWay(earlier, end.signal, () => connect(options)) : connect(options);
        pending.set(address, connecting);
        return { end, tlsFirst, connection: await connecting };
      }),
    );
    endAll(winner.end);
    return { connection: winner.connection, server: withServerInfo(winner.connection, server, winner.tlsFirst) };
  };
  try {
    return await first(server.addresses);
  } catch (failure) {
    // The given addresses' error is the one that the user can act on.
    return first(server.peers).catch(() => {
      const errors: unknown[] = failure instanceof AggregateError ? failure.errors : [failure];
      throw explainNoConnection(server, errors.find(isConclusive) ?? errors[0]);
    });
  }
}

/**
 * Most servers greet and then start TLS. Some want the handshake first and are silent until it comes, and no address
 * says which. So the other way is tried when the first stays silent, or fails without a clear cause.
 */
async function otherWay(
  first: Promise<unknown>,
  signal: AbortSignal,
  attempt: () => Promise<NatsConnection>,
): Promise<NatsConnection> {
  const failed = new Promise<unknown>((resolve) => first.catch(resolve));
  const error = await Promise.race([failed, pause(SILENCE_MS, signal)]);
  signal.throwIfAborted();
  if (isConclusive(error)) throw error;
  return attempt();
}

function optionsFor(address: string, server: Server, { creds, cert, certKey }: Credentials): NodeConnectionOptions {
  const { token, user, pass, ca } = server;
  // Peers are announced by IP address, and answer to the name that the user gave.
  const named = server.addresses.map(hostOf).find((host) => !isIP(host));
  const host = server.addresses.includes(address) ? hostOf(address) : (named ?? hostOf(address));
  const tls = { ca, certFile: cert, keyFile: certKey, host, servername: isIP(host) ? "" : host };
  const handshakeFirst = server.tlsFirst === true;
  return {
    servers: address,
    ...(creds ? { authenticator: credsAuthenticator(readFileSync(creds)) } : { token, user, pass }),
    ...((server.tls || cert || handshakeFirst) && { tls: { ...tls, handshakeFirst } }),
    reconnect: false,
    ignoreClusterUpdates: true,
    noEcho: true,
    noAsyncTraces: true,
    timeout: TIMEOUT_MS,
  };
}

function hostOf(address: string): string {
  return address.replace(/:\d+$/, "").replace(/^\[|\]$/g, "");
}

/** TLS, once seen, is required from then on. */
function withServerInfo({ info }: NatsConnection, server: Server, tlsFirst: boolean): Server {
  return {
    ...server,
    peers: (info?.connect_urls ?? []).filter((peer) => !server.addresses.includes(peer)).slice(0, 16),
    tlsFirst: tlsFirst || undefined,
    tls: server.tls || tlsFirst || info?.tls_required === true || info?.tls_available === true,
  };
}
