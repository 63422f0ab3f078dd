import { participants } from "../sessions/participants.ts";
import type { Project } from "../store/project.ts";
import { DAY_MS } from "../text/duration.ts";
import type { EventView, Timeline, TimelineMark } from "./api.ts";
import { ConflictWatch } from "./conflicts/watch.ts";
import type { TimelineEvent } from "./events.ts";
import { History } from "./history.ts";

const MINUTE = 60_000;
const SHOWN_PER_MARK = 3;
/** Without a chosen span, the timeline goes back to the last pause of this length, within the bounds below. */
const PAUSE = 3 * 60 * MINUTE;
const MOST_EVENTS = 300;
const SHORTEST = MINUTE;
const LONGEST_WORK = DAY_MS;
const OLDEST = 7 * DAY_MS;
/** As many as `khala status` lists. */
const GONE_LANES = 3;

interface Query {
  readonly minutes?: number | undefined;
  readonly columns: number;
  readonly lanes: number;
}

interface Cell {
  count: number;
  readonly top: TimelineEvent[];
}

/** Goes by time and not by file order, since a line written by hand or brought by sync can have any date. */
function stretchOfWork(events: Iterable<TimelineEvent>, now: number): number {
  const times: number[] = [];
  let count = 0;
  for (const { time } of events) {
    if (time <= now && now - time < OLDEST) times.push(time);
    if (++count === MOST_EVENTS) break;
  }
  const [newest = now, ...older] = times.sort((a, b) => b - a);
  let start = newest;
  for (const time of older) {
    if (start - time > PAUSE || newest - time > LONGEST_WORK) break;
    start = time;
  }
  return Math.max(now - start, SHORTEST);
}

/** The time that one column stands for. It grows by tenths, so that marks seldom regroup as the span does. */
function stepFor(span: number, columns: number): number {
  return Math.ceil(1.1 ** Math.ceil(Math.log(span / (columns - 1)) / Math.log(1.1)));
}

/** Events come newest first, so that among equals the newest are kept. */
function add(cell: Cell, event: TimelineEvent): void {
  cell.count++;
  if ((cell.top[SHOWN_PER_MARK - 1]?.importance ?? -1) >= event.importance) return;
  cell.top.splice(cell.top.findLastIndex(({ importance }) => importance >= event.importance) + 1, 0, event);
  cell.top.splice(SHOWN_PER_MARK);
}

function marksOf(cells: readonly Cell[] = []): TimelineMark[] {
  return cells.flatMap(({ count, top }, column) => ({
    column,
    count,
    events: top.map((event) => event.view()) as [EventView],
  }));
}

/**
 * Sums the stream up by session and column, so that the answer does not grow with it. Live sessions lead, and then the
 * few most lately gone, which have a lane even if all their lines are older than the span.
 */
export function timeline(project: Project, { minutes, columns, lanes }: Query): Timeline {
  const history = project.state(History);
  const now = Date.now();
  const step = stepFor(minutes ? minutes * MINUTE : stretchOfWork(history.events(), now), columns);
  const to = Math.floor(now / step + 1) * step;
  const from = to - step * columns;

  const everyone = participants(project);
  const gone = everyone.filter(({ presence }) => presence === "gone");
  gone.sort((a, b) => b.lastSeen.localeCompare(a.lastSeen));
  const leading = [...everyone.filter(({ presence }) => presence !== "gone"), ...gone.slice(0, GONE_LANES)];
  const cells = new Map<string, Cell[]>(leading.map(({ name }) => [name, []]));
  for (const events of [project.state(ConflictWatch).sightings.toReversed(), history.events(from)]) {
    for (const event of events) {
      if (event.time < from) continue;
      const column = Math.min(Math.floor((event.time - from) / step), columns - 1);
      const lane = cells.get(event.name) ?? [];
      if (lane.length === 0) cells.set(event.name, lane);
      lane[column] ??= { count: 0, top: [] };
      add(lane[column], event);
    }
  }
  const names = [...new Set([...cells.keys(), ...gone.map(({ name }) => name)])];
  const shown = names.slice(0, Math.max(lanes, leading.length));
  const hidden = names.length - shown.length;
  return { from, to, columns, lanes: shown.map((name) => ({ name, marks: marksOf(cells.get(name)) })), hidden };
}
