import { createHash } from "node:crypto";
import * as z from "zod/mini";
import { KhalaError } from "../errors.ts";
import { Repository } from "./repository.ts";
import { Server } from "./server.ts";

/** What all the machines of a project have in common, besides its repository. */
export const Membership = z.object({
  key: z.string().check(z.regex(/^[\w-]{43}$/)),
  server: Server,
  replicas: z.int().check(z.minimum(1)),
});

const Invite = z.extend(Membership, { repository: Repository });
export type Invite = z.infer<typeof Invite>;

const PREFIX = "khala-invite-1-";
const CHECK_LENGTH = 8;

export function encodeInvite(invite: Invite): string {
  // Parsing drops what belongs to one machine only.
  const body = Buffer.from(JSON.stringify(Invite.parse(invite))).toString("base64url");
  return PREFIX + body + checkOf(body);
}

/** The errors never repeat the text, which is a secret even when damaged. */
export function decodeInvite(text: string): Invite {
  // Terminals and chat programs wrap long lines.
  const compact = text.replace(/\s+/g, "");
  if (!compact.startsWith(PREFIX)) {
    throw new KhalaError(
      "bad-input",
      `That is not an invite: one starts with "${PREFIX}". \`khala sync init\` prints it.`,
    );
  }
  const body = compact.slice(PREFIX.length, -CHECK_LENGTH);
  try {
    if (compact.endsWith(checkOf(body))) return Invite.parse(JSON.parse(Buffer.from(body, "base64url").toString()));
  } catch {
    // Reported like any other damage.
  }
  throw new KhalaError(
    "bad-input",
    `The invite (${compact.length} characters) is cut short or altered. Copy it again.`,
  );
}

/** Without it, one wrong letter in the key would quietly start a second, empty project. */
function checkOf(body: string): string {
  return createHash("sha256").update(body).digest("hex").slice(0, CHECK_LENGTH);
}
