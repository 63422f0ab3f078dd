import { KhalaError } from "../errors.ts";
import { harmless } from "./harmless.ts";
import { LIMITS, lengthOf } from "./limits.ts";
import { redact } from "./secrets.ts";

function isName(name: string): boolean {
  // Unicode properties take a millisecond to compile, which every command would pay.
  if (/^[A-Za-z\d][\w.-]*$/.test(name)) return true;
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
