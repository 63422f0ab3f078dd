import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import * as z from "zod/mini";
import { KhalaError, messageOf } from "../errors.ts";

/** How every machine reaches the server. It travels in the invite. */
export const Server = z.object({
  /** Each is `host:port`. */
  addresses: z.array(z.string()).check(z.minLength(1)),
  /** The other nodes of a cluster, as the server announced them. */
  peers: z.array(z.string()),
  tls: z.boolean(),
  /** The server expects the TLS handshake before its greeting. Only says which way to try first. */
  tlsFirst: z.optional(z.boolean()),
  ca: z.optional(z.string()),
  token: z.optional(z.string()),
  user: z.optional(z.string()),
  pass: z.optional(z.string()),
});
export type Server = z.infer<typeof Server>;

/** The paths of one user's own credentials. They stay out of the invite. */
export const Credentials = z.object({
  creds: z.optional(z.string()),
  cert: z.optional(z.string()),
  certKey: z.optional(z.string()),
});
export type Credentials = z.infer<typeof Credentials>;

export interface AccessOptions extends Credentials {
  readonly token?: string;
  /** The path of a PEM file. */
  readonly ca?: string;
}

/** Reads `nats://host:4222` or `tls://TOKEN@host`, or several of them with commas between. */
export function parseServer(urls: string): Server {
  const parsed = urls.split(/,\s*(?=\w+:\/\/)/).map(parseUrl);
  const login = parsed.find((url) => url.username !== "");
  const [user, pass] = [login?.username, login?.password].map((part) => part && percentDecode(part));
  return {
    addresses: parsed.map((url) => `${url.hostname}:${url.port || 4222}`),
    peers: [],
    tls: parsed.some((url) => url.protocol === "tls:"),
    ...(pass ? { user, pass } : user ? { token: user } : {}),
  };
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && ["nats:", "tls:"].includes(url.protocol) && url.pathname.length <= 1) return url;
  const shown = JSON.stringify(text.replace(/^(\w+:\/\/)?.*@/s, "$1…@"));
  throw new KhalaError("bad-input", `${shown} is not a NATS address. Write nats://host:4222, or tls://host:4222.`);
}

export function withAccess(server: Server, { token, ca }: AccessOptions): Server {
  return {
    ...server,
    ...(token && { token, user: undefined, pass: undefined }),
    ...(ca && { tls: true, ca: certificatesIn(ca) }),
  };
}

/** Only the certificates, since a PEM file may hold a private key too and this text goes into the invite. */
function certificatesIn(path: string): string {
  const certificates = readOption("--ca", path).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (certificates) return certificates.join("\n");
  throw new KhalaError("bad-input", `${path} holds no certificate. Give --ca the authority's PEM file.`);
}

export function credentialsOf({ creds, cert, certKey }: Credentials): Credentials {
  if (!cert !== !certKey) throw new KhalaError("bad-input", "--cert and --cert-key go together. Give both.");
  const locate = (option: string, path?: string): string | undefined => {
    if (path === undefined) return undefined;
    readOption(option, path);
    return resolve(path);
  };
  return { creds: locate("--creds", creds), cert: locate("--cert", cert), certKey: locate("--cert-key", certKey) };
}

function readOption(option: string, path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new KhalaError("bad-input", `Cannot read ${path}: ${messageOf(error)}. Check the path after ${option}.`);
  }
}

/** The address to show. It never holds a token or password. */
export function describeServer(server: Server): string {
  return server.addresses.map((address) => `${server.tls ? "tls" : "nats"}://${address}`).join(",");
}
