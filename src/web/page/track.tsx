import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TimelineMark } from "../api.ts";
import { Age } from "./age.tsx";
import { moveFocus } from "./keys.ts";
import { Prose } from "./prose.tsx";

const TIP_WIDTH = 340;

function Tip({ mark, box }: { mark: TimelineMark; box: DOMRect }): JSX.Element {
  const left = Math.max(8, Math.min(box.left - TIP_WIDTH / 2, innerWidth - TIP_WIDTH - 16));
  return (
    <div class="tip" role="tooltip" style={{ left: `${left}px`, top: `${box.bottom + 4}px`, width: `${TIP_WIDTH}px` }}>
      {mark.events.map((event, index) => (
        <p key={index}>
          <i class={`glyph ${event.kind}`} />
          <bdi>
            <Prose text={event.message} />
          </bdi>
          <Age at={event.at} />
        </p>
      ))}
      {mark.count > mark.events.length && <small>and {(mark.count - mark.events.length).toLocaleString()} more</small>}
    </div>
  );
}

interface Props {
  readonly marks: readonly TimelineMark[];
  readonly columns: number;
  readonly onInsight: (id: string) => void;
  readonly onOther: () => void;
}

/** One stop for the Tab key. The arrows then move along it. */
export function Track({ marks, columns, onInsight, onOther }: Props): JSX.Element {
  const [tip, setTip] = useState<{ mark: TimelineMark; box: DOMRect }>();
  const hide = (): void => setTip(undefined);
  // Marks drift with time. A tip stays for as long as the pointer rests, even if its mark has moved on.
  const move = (event: MouseEvent): void => {
    if (!(event.target as Element).closest(".mark")) hide();
  };
  const press = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) moveFocus(event.currentTarget as Element, ".mark", step);
  };
  return (
    <div class="track" role="toolbar" aria-label="Events" onKeyDown={press} onMouseMove={move} onMouseLeave={hide}>
      {marks.map((mark, index) => {
        const [event] = mark.events;
        const show = (e: Event): void => setTip({ mark, box: (e.currentTarget as Element).getBoundingClientRect() });
        return (
          <button
            key={`${event.id} ${event.message}`}
            type="button"
            class="mark"
            style={{
              left: `${((mark.column + 0.5) / columns) * 100}%`,
              "--weight": Math.min(Math.log2(mark.count), 4),
            }}
            tabIndex={index === marks.length - 1 ? 0 : -1}
            aria-label={`${event.kind}: ${event.message}`}
            onMouseEnter={show}
            onFocus={show}
            onBlur={hide}
            onClick={() => (event.insight ? onInsight(event.insight) : onOther())}
          >
            <i class={`glyph ${event.kind}`} />
          </button>
        );
      })}
      {tip && <Tip {...tip} />}
    </div>
  );
}
