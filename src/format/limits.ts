import { KhalaError } from "../errors.ts";
import { harmless } from "./harmless.ts";
import { redact } from "./secrets.ts";

/** Text is counted in code points. */
export const LIMITS = {
  message: 199,
  title: 100,
  body: 600,
  name: 40,
  recordBytes: 64 * 1024,
  fileBytes: 320 * 1024 * 1024,
  fileRecords: 2_000_000,
} as const;

export function lengthOf(text: string): number {
  let length = 0;
  for (const _ of text) length++;
  return length;
}

export function shorten(text: string, max: number): string {
  if (text.length <= max) return text;
  const points = Array.from(text.slice(0, 2 * max + 2));
  if (points.length <= max) return text;
  const kept = points.slice(0, Math.max(0, max - 1)).join("");
  return `${kept.trimEnd()}…`;
}

function isName(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(name) && !/\p{Default_Ignorable_Code_Point}/u.test(name);
}

/** The session name in NFC, without spaces around it. Throws if it is not a valid one. */
export function checkName(given: string): string {
  const name = given.trim().normalize("NFC");
  if (name === "") throw new KhalaError("bad-input", 'The session name is empty. Give a short one, such as "auth".');
  const length = lengthOf(name);
  if (length > LIMITS.name) {
    const cause = `The session name is ${length} characters long and the limit is ${LIMITS.name}.`;
    throw new KhalaError("too-long", `${cause} Choose a shorter one.`);
  }
  if (redact(name).found.length > 0) {
    throw new KhalaError("bad-input", 'The session name looks like a secret. Choose another, such as "auth".');
  }
  if (isName(name)) return name;
  const rule = 'start with a letter or digit and hold only letters, digits, "-", "_" and "."';
  const shown = harmless(JSON.stringify(name));
  throw new KhalaError("bad-input", `The session name ${shown} must ${rule}. Try "${toName(name) ?? "auth"}".`);
}

/** A valid session name made from a branch or a title, if it has any letters or digits. */
export function toName(text: string): string | undefined {
  const words = redact(text.slice(0, 1000))
    .text.normalize("NFC")
    .replace(/(?:[^\p{L}\p{M}\p{N}_.]|\p{Default_Ignorable_Code_Point})+/gu, "-")
    .replace(/^[^\p{L}\p{N}]+/u, "");
  const name = Array.from(words)
    .slice(0, LIMITS.name)
    .join("")
    .replace(/[_.-]+$/, "")
    .normalize("NFC");
  return isName(name) && redact(name).found.length === 0 ? name : undefined;
}
