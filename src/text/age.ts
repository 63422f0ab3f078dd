import { counted } from "../format/words.ts";

const UNITS = [
  ["year", 365 * 24 * 60],
  ["month", 30 * 24 * 60],
  ["day", 24 * 60],
  ["hour", 60],
  ["minute", 1],
] as const;

/** Such as "3 hours ago". */
export function ago(time: number): string {
  const minutes = (Date.now() - time) / 60_000;
  const [unit, length] = UNITS.find(([, length]) => minutes >= length) ?? [];
  if (!unit || !length) return "just now";
  return `${counted(Math.floor(minutes / length), unit)} ago`;
}

/** Such as "in 3 hours". */
export function ahead(time: number): string {
  const minutes = Math.max(1, Math.round((time - Date.now()) / 60_000));
  const [unit, length] = UNITS.find(([, length]) => minutes >= length) ?? ["minute", 1];
  return `in ${counted(Math.round(minutes / length), unit)}`;
}
