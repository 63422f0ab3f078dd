import type { JSX } from "preact";
import type { Timeline } from "../api.ts";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 10_080, 20_160].map((n) => n * MINUTE);
/** The room that one label needs. */
const LABEL_COLUMNS = 5;

/** Labels at round local times. */
export function Axis({ timeline: { from, to, columns } }: { timeline: Timeline }): JSX.Element {
  const room = ((to - from) / columns) * LABEL_COLUMNS;
  const step = STEPS.find((candidate) => candidate >= room) ?? room;
  const zone = new Date(to).getTimezoneOffset() * MINUTE;
  const ticks: number[] = [];
  for (let time = Math.ceil((from + room / 4 - zone) / step) * step + zone; time < to - room * 0.7; time += step) {
    ticks.push(time);
  }
  const label = (time: number): string =>
    (time - zone) % DAY === 0 || step > DAY
      ? new Date(time).toLocaleDateString([], { month: "short", day: "numeric" })
      : new Date(time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  return (
    <>
      {ticks.map((time) => (
        <span key={time} style={{ left: `${((time - from) / (to - from)) * 100}%` }}>
          {label(time)}
        </span>
      ))}
      <b>now</b>
    </>
  );
}
