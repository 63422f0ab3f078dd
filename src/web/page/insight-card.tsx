import type { JSX } from "preact";
import type { InsightLink, InsightView } from "../api.ts";
import { TimeLeft } from "./age.tsx";
import type { Draft } from "./drafts.ts";
import { Icon } from "./icon.tsx";
import { InsightText } from "./insight-text.tsx";
import { Name, tint } from "./name.tsx";
import { Prose } from "./prose.tsx";

/** More names than this become a count. */
const NAMED = 4;

const RECEIPTS = [
  ["received", "check", "Received by"],
  ["pending", "clock", "Waiting for"],
  ["leftOut", "dash", "Not in the briefing of"],
] as const;

function Receipts({ insight }: { insight: InsightView }): JSX.Element {
  return (
    <span class="receipts">
      {RECEIPTS.filter(([state]) => insight[state].length > 0).map(([state, icon, label]) => (
        <span key={state} class={state} title={`${label} ${insight[state].join(", ")}`}>
          <Icon name={icon} /> {label}{" "}
          <bdi>{insight[state].length > NAMED ? `${insight[state].length} sessions` : insight[state].join(", ")}</bdi>
        </span>
      ))}
    </span>
  );
}

interface Props {
  readonly insight: InsightView;
  readonly onInsight: (id: string) => void;
  readonly onSession: (name: string) => void;
  readonly onDraft: (draft: Draft) => void;
}

export function InsightCard({ insight, onInsight, onSession, onDraft }: Props): JSX.Element {
  const { title, body, givenPaths, replacedBy, retracted, lapsed, until } = insight;
  const current = !replacedBy && !retracted && !lapsed;
  const values = { title, body, paths: givenPaths.join(", ") };
  const link = (label: string, { id, title }: InsightLink): JSX.Element => (
    <p key={id} class="history">
      {label}{" "}
      <button type="button" class="link" onClick={() => onInsight(id)}>
        <bdi>
          <Prose text={title} />
        </bdi>
      </button>
    </p>
  );
  return (
    <article class={current ? "card tinted" : "card tinted ended"} style={tint(insight.session)} tabIndex={-1}>
      <InsightText insight={insight} />
      {insight.replaced.map((old) => link("Replaces", old))}
      {replacedBy && link("Replaced by", replacedBy)}
      {retracted && (
        <p class="history">
          Retracted by <Name name={retracted.session} />:{" "}
          <bdi>
            <Prose text={retracted.reason} />
          </bdi>
        </p>
      )}
      <footer>
        <button type="button" class="link" tabIndex={-1} onClick={() => onSession(insight.session)}>
          <Name name={insight.session} />
        </button>
        <code class="id">[{insight.id}]</code>
        {lapsed && <span>lapsed</span>}
        {current && until && (
          <span>
            lapses <TimeLeft until={until} />
          </span>
        )}
        {insight.branch && (
          <bdi class="branch">
            <Icon name="branch" />
            {insight.branch}
          </bdi>
        )}
        {insight.paths?.map((path) => (
          <code key={path}>{path}</code>
        ))}
        {current && (
          <>
            <Receipts insight={insight} />
            <span class="actions">
              <button type="button" onClick={() => onDraft({ action: "replace", insight, values })}>
                Replace
              </button>
              <button type="button" onClick={() => onDraft({ action: "retract", insight })}>
                Retract
              </button>
              {!until && (
                <button type="button" onClick={() => onDraft({ action: "promote", insight })}>
                  Promote
                </button>
              )}
            </span>
          </>
        )}
      </footer>
    </article>
  );
}
