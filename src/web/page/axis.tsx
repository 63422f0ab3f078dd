import type { JSX } from "preact";
import type { Timeline } from "../api.ts";

const MINUTE = 60_000;
const STEP_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 10_080, 20_160];
/** The room that one label needs. */
const LABEL_COLUMNS = 5;

/** Round times by the local clock, whose days are not all of one length. */
function ticksBetween(from: number, to: number, minutes: number): number[] {
  const start = new Date(from);
  const ticks = new Set<number>();
  for (let count = 0; ; count++) {
    const time = new Date(start.getFullYear(), start.getMonth(), start.getDate(), 0, count * minutes).getTime();
    if (!(time < to)) return [...ticks];
    if (time >= from) ticks.add(time);
  }
}

function labelOf(date: Date): string {
  return date.getHours() + date.getMinutes() === 0
    ? date.toLocaleDateString([], { month: "short", day: "numeric" })
    : date.toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

export function Axis({ timeline: { from, to, columns } }: { timeline: Timeline }): JSX.Element {
  const room = ((to - from) / columns) * LABEL_COLUMNS;
  const minutes = STEP_MINUTES.find((step) => step * MINUTE >= room) ?? Math.ceil(room / MINUTE / 1440) * 1440;
  return (
    <>
      {ticksBetween(from + room / 4, to - room * 0.7, minutes).map((time) => (
        <span key={time} style={{ left: `${((time - from) / (to - from)) * 100}%` }}>
          {labelOf(new Date(time))}
        </span>
      ))}
      <b>now</b>
    </>
  );
}
