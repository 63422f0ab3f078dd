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
  if (!length) return "just now";
  const count = Math.floor(minutes / length);
  return `${count} ${unit}${count === 1 ? "" : "s"} ago`;
}
