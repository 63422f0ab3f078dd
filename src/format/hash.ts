import { keyOf } from "./identity.ts";

/** A short name for any text, safe as a file name. It heeds every character, and stored names are made of it. */
export function hash(text: string): string {
  return keyOf([Buffer.from(text).toString("hex")]);
}
