import type { JSX } from "preact";
import type { EventPage } from "../api.ts";
import { Age } from "./age.tsx";
import { withQuery } from "./client.ts";
import { useLive } from "./live.ts";
import { Name, tint } from "./name.tsx";
import { Pager, useOffset } from "./pager.tsx";
import { Panel } from "./panel.tsx";

const PAGE = 50;

interface Props {
  readonly session: string | undefined;
  readonly onInsight: (id: string) => void;
}

export function Activity({ session, onInsight }: Props): JSX.Element {
  const [offset, setOffset] = useOffset(session ?? "");
  const { data, error } = useLive<EventPage>(withQuery("stream", { session, offset, limit: PAGE }));
  return (
    <Panel title="Activity" count={data?.total} error={error}>
      <ol class="scroll">
        {data?.stream.map(({ session: name, kind, message, at, insight }, index) => (
          <li key={data.total - offset - index} class="tinted" style={tint(name)}>
            <i class={`glyph ${kind}`} role="img" aria-label={kind} />
            <p>
              <Name name={name} />{" "}
              {insight ? (
                <button type="button" class="link" tabIndex={-1} onClick={() => onInsight(insight)}>
                  <bdi>{message}</bdi>
                </button>
              ) : (
                <bdi>{message}</bdi>
              )}
            </p>
            <Age at={at} />
          </li>
        ))}
      </ol>
      <Pager of="activity" offset={offset} size={PAGE} total={data?.total ?? 0} onMove={setOffset} />
    </Panel>
  );
}
