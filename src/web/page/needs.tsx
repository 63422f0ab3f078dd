import type { JSX } from "preact";
import type { Need } from "../../hub/digest/needs.ts";
import type { Needs } from "../api.ts";
import { Command } from "./command.tsx";
import { Conflict } from "./conflict.tsx";
import type { Live } from "./live.ts";
import { Panel } from "./panel.tsx";

const LABELS: Record<Need["kind"], string> = {
  loss: "Lost work",
  conflict: "Conflict",
  uncommitted: "Uncommitted",
  ready: "Ready",
  waiting: "Waiting",
  unchecked: "Unchecked",
};

function rowOf({ kind, text, command }: Need): JSX.Element {
  return (
    <li key={text} class="need">
      <span class={`tag is-${kind}`}>{LABELS[kind]}</span>
      <bdi>{text}</bdi>
      <span class="commands">{command && <Command text={command} />}</span>
    </li>
  );
}

export function NeedsPanel({ needs: { data, error } }: { needs: Live<Needs> }): JSX.Element {
  const { needs = [], conflicts = [], moreConflicts = 0, isChecking = true } = data ?? {};
  const count = needs.length + conflicts.length + moreConflicts;
  const summary = count === 0 && !error && (
    <p class="summary">{isChecking ? "Comparing the sessions' work…" : "Nothing needs you now."}</p>
  );
  return (
    <Panel title="Needs you" count={count} error={error} tools={summary}>
      <ul class="scroll">
        {needs.filter(({ kind }) => kind === "loss").map(rowOf)}
        {conflicts.map((conflict) => (
          <Conflict key={conflict.id} conflict={conflict} />
        ))}
        {moreConflicts > 0 &&
          rowOf({
            kind: "conflict",
            text: `and ${moreConflicts} more`,
            command: "khala overlaps",
            sessions: [],
            paths: [],
          })}
        {needs.filter(({ kind }) => kind !== "loss").map(rowOf)}
      </ul>
    </Panel>
  );
}
