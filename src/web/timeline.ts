import type { EventView, Mark, Timeline } from "./api.ts";
import { eventView, type Happening } from "./history.ts";

const MINUTE = 60_000;
const SHOWN_PER_MARK = 3;
/** Without a chosen span, the timeline goes back to the last pause of this length, within the bounds below. */
const PAUSE = 3 * 60 * MINUTE;
const MOST_EVENTS = 300;
const SHORTEST = MINUTE;
const LONGEST = 24 * 60 * MINUTE;

interface Query {
  readonly minutes?: number | undefined;
  readonly columns: number;
  readonly lanes: number;
}

interface Cell {
  count: number;
  readonly top: Happening[];
}

function stretchOfWork(events: readonly Happening[], now: number): number {
  const newest = Math.min(events.at(-1)?.time || now, now);
  let start = newest;
  for (const { time } of events.slice(-MOST_EVENTS).reverse()) {
    if (start - time > PAUSE || newest - time > LONGEST) break;
    start = Math.min(start, time);
  }
  return Math.max(now - start, SHORTEST);
}

/** The time that one column stands for. It grows by tenths, so that marks seldom regroup as the span does. */
function stepFor(span: number, columns: number): number {
  return Math.ceil(1.1 ** Math.ceil(Math.log(span / (columns - 1)) / Math.log(1.1)));
}

/** Events come newest first, so that among equals the newest are kept. */
function add(cell: Cell, event: Happening): void {
  cell.count++;
  if ((cell.top[SHOWN_PER_MARK - 1]?.importance ?? -1) >= event.importance) return;
  cell.top.splice(cell.top.findLastIndex(({ importance }) => importance >= event.importance) + 1, 0, event);
  cell.top.splice(SHOWN_PER_MARK);
}

/** Redacting is the costly part, and a mark's events are mostly those of the last answer. */
const views = new WeakMap<Happening, EventView>();

function marksOf(cells: readonly Cell[] = []): Mark[] {
  const viewOf = (event: Happening): EventView => {
    const view = views.get(event) ?? eventView(event);
    views.set(event, view);
    return view;
  };
  return cells.flatMap(({ count, top }, column) => ({ column, count, events: top.map(viewOf) as [EventView] }));
}

/** Sums the stream up by session and column, so that the answer does not grow with it. Live sessions lead. */
export function timeline(
  stream: readonly Happening[],
  sightings: readonly Happening[],
  live: readonly string[],
  query: Query,
): Timeline {
  const { minutes, columns, lanes } = query;
  const now = Date.now();
  const step = stepFor(minutes ? minutes * MINUTE : stretchOfWork(stream, now), columns);
  const to = Math.floor(now / step + 1) * step;
  const from = to - step * columns;

  const events = stream.concat(sightings);
  const cells = new Map<string, Cell[]>(live.map((name) => [name, []]));
  for (let index = events.length - 1; index >= 0; index--) {
    const event = events[index] as Happening;
    if (event.time < from) continue;
    const column = Math.min(Math.floor((event.time - from) / step), columns - 1);
    const lane = cells.get(event.name) ?? [];
    if (lane.length === 0) cells.set(event.name, lane);
    lane[column] ??= { count: 0, top: [] };
    add(lane[column], event);
  }
  const names = [...cells.keys()].slice(0, Math.max(lanes, live.length));
  const shown = names.map((name) => ({ name, marks: marksOf(cells.get(name)) }));
  return { from, to, columns, lanes: shown, hidden: cells.size - names.length };
}
