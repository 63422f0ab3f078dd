import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SessionOverview } from "../../hub/overview.ts";
import type { SessionConflicts, Timeline } from "../api.ts";
import { Axis } from "./axis.tsx";
import { Choice } from "./choice.tsx";
import { withQuery } from "./client.ts";
import { LaneLabel } from "./lane-label.tsx";
import { useLive } from "./live.ts";
import { tint } from "./name.tsx";
import { Panel } from "./panel.tsx";
import { Track } from "./track.tsx";

const SPANS = { Auto: 0, "1h": 60, "8h": 480, "24h": 1440, "7d": 10_080, "30d": 43_200 };
const LEGEND = ["join", "message", "insight", "claim", "conflict"];
const COLUMN_PIXELS = 16;
const LANES = 6;

interface Props {
  readonly sessions: readonly SessionOverview[];
  readonly conflicts: readonly SessionConflicts[];
  readonly chosen: string | undefined;
  readonly onChoose: (name: string | undefined) => void;
  readonly onInsight: (id: string) => void;
}

/** Who is doing what, and beside each of them what they did when. */
export function Sessions({ sessions, conflicts, chosen, onChoose, onInsight }: Props): JSX.Element {
  const [minutes, setMinutes] = useState(0);
  const [lanes, setLanes] = useState(LANES);
  const [columns, setColumns] = useState(0);
  const { data: timeline, error } = useLive<Timeline>(withQuery("timeline", { minutes, columns, lanes }));
  const ruler = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ruler.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setColumns(Math.floor(element.clientWidth / COLUMN_PIXELS)));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const tools = (
    <>
      <ul class="legend" aria-hidden="true">
        {LEGEND.map((kind) => (
          <li key={kind}>
            <i class={`glyph ${kind}`} />
            {kind}
          </li>
        ))}
      </ul>
      <Choice label="Time span" options={SPANS} value={minutes} onValue={setMinutes} />
    </>
  );
  return (
    <Panel title="Sessions" count={sessions.filter((s) => s.presence !== "gone").length} error={error} tools={tools}>
      <ul class="lanes scroll">
        {timeline?.lanes.map(({ name, marks }) => {
          const session = sessions.find((candidate) => candidate.name === name);
          const state = chosen === undefined ? "" : chosen === name ? "chosen" : "faded";
          return (
            <li key={name} class={`lane tinted ${session?.presence ?? "gone"} ${state}`} style={tint(name)}>
              <LaneLabel
                name={name}
                session={session}
                conflicts={conflicts.find((each) => each.session === name)}
                chosen={chosen === name}
                onChoose={() => onChoose(chosen === name ? undefined : name)}
              />
              <Track marks={marks} columns={timeline.columns} onInsight={onInsight} onOther={() => onChoose(name)} />
            </li>
          );
        })}
      </ul>
      <footer class="lane scale">
        <div>
          {timeline && timeline.hidden > 0 && (
            <button type="button" class="link" onClick={() => setLanes(timeline.lanes.length + 2 * LANES)}>
              {timeline.hidden} more
            </button>
          )}
        </div>
        <div class="axis" ref={ruler}>
          {timeline && <Axis timeline={timeline} />}
        </div>
      </footer>
    </Panel>
  );
}
