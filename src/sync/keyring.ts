import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Messages are padded to a multiple of this, so that their length says little. */
const BLOCK_BYTES = 256;

export function newKey(): string {
  return randomBytes(32).toString("base64url");
}

/** Tells one sealed message from every other. */
export function nonceOf(sealed: Uint8Array): string {
  return Buffer.from(sealed.subarray(0, NONCE_BYTES)).toString("base64url");
}

/** Everything that follows from a project's key: the names that the server sees, and the cipher. */
export class Keyring {
  /** The name of the project's stream. A new key makes a new one. */
  readonly streamName: string;
  readonly #cipherKey: Buffer;
  readonly #slotKey: Buffer;

  constructor(key: string) {
    const derive = (purpose: string, bytes: number): Buffer =>
      Buffer.from(hkdfSync("sha256", Buffer.from(key, "base64url"), "", `khala sync 1 ${purpose}`, bytes));
    this.streamName = `khala-${derive("channel", 12).toString("hex")}`;
    this.#cipherKey = derive("cipher", 32);
    this.#slotKey = derive("slots", 32);
  }

  /** An entry's one place on the server. Every machine arrives at the same slot, and nobody without the key can. */
  slot(entryKey: string): string {
    return createHmac("sha256", this.#slotKey).update(entryKey).digest("hex").slice(0, 32);
  }

  /** The slot is authenticated with the value, so a message cannot be moved to another. */
  seal(slot: string, value: object): Buffer {
    const json = JSON.stringify(value);
    const padded = Buffer.alloc(Math.ceil(Buffer.byteLength(json) / BLOCK_BYTES) * BLOCK_BYTES, " ");
    padded.write(json);
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#cipherKey, nonce).setAAD(Buffer.from(slot));
    return Buffer.concat([nonce, cipher.update(padded), cipher.final(), cipher.getAuthTag()]);
  }

  /** Undefined for anything that was not sealed for this slot with this key. */
  open(slot: string, sealed: Uint8Array): unknown {
    try {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const cipher = createDecipheriv(CIPHER, this.#cipherKey, nonce, { authTagLength: TAG_BYTES });
      cipher.setAAD(Buffer.from(slot)).setAuthTag(sealed.subarray(-TAG_BYTES));
      const padded = cipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
      cipher.final();
      return JSON.parse(padded.toString());
    } catch {
      return undefined;
    }
  }
}
