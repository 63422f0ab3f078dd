import { keyOf } from "./identity.ts";

/** A short name for any text, safe as a file name. Unlike an entry's key, it heeds every character. */
export function hash(text: string): string {
  return keyOf([Buffer.from(text).toString("hex")]);
}
