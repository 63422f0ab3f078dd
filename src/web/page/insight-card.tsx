import type { JSX } from "preact";
import type { InsightLink, InsightView } from "../api.ts";
import { Age } from "./age.tsx";
import type { Draft } from "./composer.tsx";
import { Icon } from "./icon.tsx";
import { Name, useTint } from "./name.tsx";

/** More names than this become a count. */
const NAMED = 4;

/** Sets `code spans` apart. Every character stays, the backticks too. */
function prose(text: string): (string | JSX.Element)[] {
  return text.split(/(`[^`]+`)/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

function Receipts({ names, heard }: { names: readonly string[]; heard: boolean }): JSX.Element | null {
  if (names.length === 0) return null;
  const label = heard ? "Received by" : "Not yet";
  return (
    <span class={heard ? "receipts received" : "receipts pending"} title={`${label}: ${names.join(", ")}`}>
      <Icon name={heard ? "check" : "clock"} />
      {label} {names.length > NAMED ? `${names.length} sessions` : names.map((name) => <Name key={name} name={name} />)}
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
    <article class={current ? "card tinted" : "card tinted ended"} style={useTint()(insight.session)} tabIndex={-1}>
      <i class="glyph insight" />
      <h3 dir="auto">{prose(insight.title)}</h3>
      <Age at={insight.at} />
      <p class="body" dir="auto">
        {prose(insight.body)}
      </p>
      {insight.replaces.map((old) => link("Replaces", old))}
      {replacedBy && link("Replaced by", replacedBy)}
      {retracted && (
        <p class="history">
          Retracted by <Name name={retracted.session} />: <bdi>{retracted.reason}</bdi>
        </p>
      )}
      <footer>
        <Name name={insight.session} machine={insight.machine} />
        {insight.branch && (
          <bdi class="branch">
            <Icon name="branch" />
            {insight.branch}
          </bdi>
        )}
        {insight.paths.map((path) => (
          <code key={path}>{path}</code>
        ))}
        {current && (
          <>
            <Receipts names={insight.received} heard={true} />
            <Receipts names={insight.pending} heard={false} />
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
