import type { JSX } from "preact";
import { counted } from "../../format/words.ts";
import type { ReviewItem, ReviewPage } from "../api.ts";
import { Command } from "./command.tsx";
import type { Draft } from "./drafts.ts";
import { useKeptFocus } from "./focus.ts";
import { InsightText } from "./insight-text.tsx";
import { useAnswer } from "./live.ts";
import { Name, tint } from "./name.tsx";
import { Panel } from "./panel.tsx";
import { Prose } from "./prose.tsx";

interface Props {
  /** The review is made again at once when this changes. It cannot tell of what sessions write or edit. */
  readonly after: unknown;
  readonly onDraft: (draft: Draft) => void;
}

export function ReviewPanel({ after, onDraft }: Props): JSX.Element {
  const { data, error } = useAnswer<ReviewPage>("review", after);
  const list = useKeptFocus();
  const card = (insight: ReviewItem, isDoubtful: boolean): JSX.Element => (
    <article key={insight.id} class="card tinted" style={tint(insight.session)} tabIndex={-1}>
      <InsightText insight={insight} />
      <footer>
        <Name name={insight.session} />
        <bdi class={isDoubtful ? "doubt" : ""}>{insight.reasons.join("; ")}</bdi>
        <span class="decision">
          <button
            type="button"
            onClick={() =>
              onDraft({ action: "retract", insight, values: isDoubtful ? { reason: insight.withdrawal } : {} })
            }
          >
            Withdraw
          </button>
          <button type="button" onClick={() => onDraft({ action: "promote", insight })}>
            Promote
          </button>
        </span>
      </footer>
    </article>
  );
  return (
    <div class="review" ref={list} tabIndex={-1}>
      <Panel title="In doubt" count={data?.total} error={error}>
        {!data && !error && <p class="nothing">Checking the insights against the files…</p>}
        {data?.total === 0 && data.unchecked === 0 && <p class="nothing">No insight is in doubt.</p>}
        {data?.insights.map((insight) => card(insight, true))}
        {data && (data.total > data.insights.length || data.unchecked > 0) && (
          <p class="nothing">
            {counted(data.total - data.insights.length + data.unchecked, "more insight")} to go through:{" "}
            <Command text="khala review" />
          </p>
        )}
        {data?.outdated.map(({ id, title, file }) => (
          <p key={id} class="error">
            {file} still has “
            <bdi>
              <Prose text={title} />
            </bdi>
            ”, which no longer holds. Take that line out.
          </p>
        ))}
      </Panel>
      {data && data.candidates.length > 0 && (
        <Panel title="Worth keeping" count={data.candidates.length}>
          {data.candidates.map((insight) => card(insight, false))}
        </Panel>
      )}
    </div>
  );
}
