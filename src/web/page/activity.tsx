import type { JSX } from "preact";
import type { EventPage } from "../api.ts";
import { Age } from "./age.tsx";
import { Name, tint } from "./name.tsx";
import { Pager, usePage } from "./pager.tsx";
import { Panel } from "./panel.tsx";
import { Prose } from "./prose.tsx";

const PAGE = 50;

interface Props {
  readonly session: string | undefined;
  readonly onInsight: (id: string) => void;
}

export function Activity({ session, onInsight }: Props): JSX.Element {
  const { data, error, pages } = usePage<EventPage>("stream", { session }, { size: PAGE });
  return (
    <Panel title="Activity" count={data?.total} error={error}>
      {data?.total === 0 && (
        <p class="nothing">{session ? "This session has written no line." : "The stream is empty."}</p>
      )}
      <ol class="scroll">
        {/* Lines written by hand can share an id. */}
        {data?.stream.map(({ id, session: name, kind, message, at, insight }, index) => (
          <li
            key={`${id} ${data.stream.slice(index).filter((older) => older.id === id).length}`}
            class="tinted"
            style={tint(name)}
          >
            <i class={`glyph ${kind}`} role="img" aria-label={kind} />
            <p>
              <Name name={name} />{" "}
              {insight ? (
                <button type="button" class="link" tabIndex={-1} onClick={() => onInsight(insight)}>
                  <bdi>
                    <Prose text={message} />
                  </bdi>
                </button>
              ) : (
                <bdi>
                  <Prose text={message} />
                </bdi>
              )}
            </p>
            <Age at={at} />
          </li>
        ))}
      </ol>
      <Pager of="activity" pages={pages} />
    </Panel>
  );
}
