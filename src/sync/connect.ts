import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { credsAuthenticator, type NatsConnection, type NodeConnectionOptions } from "@nats-io/transport-node";
import { KhalaError, messageOf } from "../errors.ts";
import { type Credentials, describeServer, type Server } from "./server.ts";
import { connect } from "./transport.ts";

/** How long the server has to answer anything. */
export const TIMEOUT_MS = 5000;

/**
 * Connects to whichever of the given addresses answers first, or failing that to another node of their cluster.
 * The connection lasts until `signal` aborts. It does not reconnect: each new one has to check what the server lost.
 */
export async function connectTo(
  server: Server,
  credentials: Credentials,
  signal: AbortSignal,
): Promise<NatsConnection> {
  const first = async (addresses: string[]): Promise<NatsConnection> => {
    const attempts = addresses.map((address) => ({ address, end: new AbortController() }));
    const endAll = (except?: AbortController): void => {
      for (const { end } of attempts) if (end !== except) end.abort();
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", () => endAll());
    const winner = await Promise.any(
      attempts.map(async ({ address, end }) => ({
        end,
        connection: await connect({ ...optionsFor(address, server, credentials), signal: end.signal }),
      })),
    );
    endAll(winner.end);
    return winner.connection;
  };
  try {
    return await first(server.addresses);
  } catch (failure) {
    return first(server.peers).catch(() => {
      throw explain(server, failure instanceof AggregateError ? failure.errors[0] : failure);
    });
  }
}

function optionsFor(address: string, server: Server, { creds, cert, certKey }: Credentials): NodeConnectionOptions {
  const { token, user, pass, ca } = server;
  // Peers are announced by IP address, and answer to the name that the user gave.
  const named = server.addresses.map(hostOf).find((host) => !isIP(host));
  const host = server.addresses.includes(address) ? hostOf(address) : (named ?? hostOf(address));
  const tls = { ca, certFile: cert, keyFile: certKey, host, servername: isIP(host) ? "" : host };
  return {
    servers: address,
    ...(creds ? { authenticator: credsAuthenticator(readFileSync(creds)) } : { token, user, pass }),
    ...((server.tls || cert) && { tls }),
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

const REMEDIES: [RegExp, string][] = [
  [/authoriz|authentic/i, "Give the right --token or --creds to `khala sync init` or `khala sync join`."],
  [/bad certificate|certificate required/i, "Give this machine's certificate with --cert and --cert-key."],
  [/altnames/i, "Use a tls:// address with a name that the server's certificate lists."],
  [/certificate/i, "Give the authority that signed the server's certificate with --ca."],
  [/support 'tls'/, "Turn on TLS at the server, or use a nats:// address."],
  [/ENOENT|EACCES/, "Put the file back, or give its new path to `khala sync join`."],
];

function explain(server: Server, error: unknown): KhalaError {
  // Node reports a host with several addresses as one error without a message.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error).trim();
  const remedy = REMEDIES.find(([sign]) => sign.test(cause))?.[1] ?? "Check that `nats-server -js` runs there.";
  return new KhalaError("sync-failed", `Cannot connect to ${describeServer(server)}: ${cause}. ${remedy}`);
}

const REFUSAL_REMEDIES: [RegExp, string][] = [
  [
    /jetstream.*not enabled/i,
    "Start it as `nats-server -js`, and allow this account JetStream. A cluster may just be between leaders.",
  ],
  [/replicas|peers/i, "--replicas can be no more than the number of nodes that are up."],
  [/permissions? violation/i, "This user needs `khala.>`, `$JS.API.>` and `_INBOX.>`."],
  [/insufficient|exceeded|maximum|max bytes/i, "Raise the account's JetStream limits."],
];

/** For whatever goes wrong once connected. */
export function explainRefusal(server: Server, error: unknown): KhalaError {
  if (error instanceof KhalaError) return error;
  const cause = messageOf(error);
  const remedy = REFUSAL_REMEDIES.find(([sign]) => sign.test(cause))?.[1] ?? "If this goes on, see the server's log.";
  return new KhalaError("sync-failed", `Sync with ${describeServer(server)} failed: ${cause}. ${remedy}`, {
    cause: error,
  });
}

/** The server's settings with what a connection revealed. TLS, once seen, is required from then on. */
export function withServerInfo({ info }: NatsConnection, server: Server): Server {
  return {
    ...server,
    peers: (info?.connect_urls ?? []).filter((peer) => !server.addresses.includes(peer)).slice(0, 16),
    tls: server.tls || info?.tls_required === true || info?.tls_available === true,
  };
}
