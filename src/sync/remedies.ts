import { KhalaError, messageOf } from "../errors.ts";
import { describeServer, type Server } from "./server.ts";

const REMEDIES: [RegExp, string][] = [
  [/authoriz|authentic/i, "Give the right --token or --creds to `khala sync init` or `khala sync join`."],
  [/bad certificate|certificate required/i, "Give this machine's certificate with --cert and --cert-key."],
  [/altnames/i, "Use a tls:// address with a name that the server's certificate lists."],
  [/certificate/i, "Give the authority that signed the server's certificate with --ca."],
  [/support 'tls'/, "Turn on TLS at the server, or use a nats:// address."],
  [/ENOENT|EACCES/, "Put the file back, or give its new path to `khala sync join`."],
];

/** Whether a failure to connect has a cause that the order of greeting and handshake would not change. */
export function isConclusive(error: unknown): boolean {
  const cause = messageOf(error);
  return /refused|ENOTFOUND/.test(cause) || REMEDIES.some(([sign]) => sign.test(cause));
}

export function explainNoConnection(server: Server, error: unknown): KhalaError {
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
  [
    /insufficient|exceeded|maximum|max bytes/i,
    "Raise the account's JetStream limits, or delete streams that it no longer needs.",
  ],
  [/replicas|peers/i, "--replicas can be no more than the number of nodes that are up."],
  [/permissions? violation/i, "This user needs `khala.>`, `$JS.API.>` and `_INBOX.>`."],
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

export function explainFull(server: Server, stream: string): string {
  return (
    `${describeServer(server)} has no room for more entries, so new ones wait on this machine. ` +
    `Raise the account's storage limit, or the max_bytes of the stream ${stream} if you set one.`
  );
}
