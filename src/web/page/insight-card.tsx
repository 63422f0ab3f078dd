import type { JSX } from "preact";
import type { InsightLink, InsightView } from "../api.ts";
import { Age } from "./age.tsx";
import type { Draft } from "./composer.tsx";
import { Icon } from "./icon.tsx";
import { Name, tint } from "./name.tsx";

/** More names than this become a count. */
const NAMED = 4;

/** Sets `code spans` apart. Every character stays, the backticks too. */
function prose(text: string): (string | JSX.Element)[] {
  return text.split(/(`[^`]+`)/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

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
  readonly onDraft: (draft: Draft) => void;
}

export function InsightCard({ insight, onInsight, onDraft }: Props): JSX.Element {
  const { replacedBy, retracted } = insight;
  const current = !replacedBy && !retracted;
  const link = (label: string, { id, title }: InsightLink): JSX.Element => (
    <p key={id} class="history">
      {label}{" "}
      <button type="button" class="link" onClick={() => onInsight(id)}>
        <bdi>{title}</bdi>
      </button>
    </p>
  );
  return (
    <article class={current ? "card tinted" : "card tinted ended"} style={tint(insight.session)} tabIndex={-1}>
      <i class="glyph insight" />
      <h3 dir="auto">{prose(insight.title)}</h3>
      <Age at={insight.at} />
      <p class="body" dir="auto">
        {prose(insight.body)}
      </p>
      {insight.replaced.map((old) => link("Replaces", old))}
      {replacedBy && link("Replaced by", replacedBy)}
      {retracted && (
        <p class="history">
          Retracted by <Name name={retracted.session} />: <bdi>{retracted.reason}</bdi>
        </p>
      )}
      <footer>
        <Name name={insight.session} />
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
              <button type="button" onClick={() => onDraft({ action: "replace", insight })}>
                Replace
              </button>
              <button type="button" onClick={() => onDraft({ action: "retract", insight })}>
                Retract
              </button>
            </span>
          </>
        )}
      </footer>
    </article>
  );
}
