import type { JSX } from "preact";
import { counted } from "../../format/words.ts";
import type { Need } from "../../hub/digest/needs.ts";
import type { Needs } from "../api.ts";
import { Command } from "./command.tsx";
import { Conflict } from "./conflict.tsx";
import type { Live } from "./live.ts";
import { Panel } from "./panel.tsx";

const COMPARING = "Comparing the sessions' work…";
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

/** Says how the panel's count comes about, since the page's header counts only the open conflicts. */
function summaryOf(count: number, { openConflicts, isChecking }: Needs, files: number | undefined): string {
  if (count === 0) return isChecking ? COMPARING : "Nothing needs you now.";
  if (openConflicts === 0) return "";
  const where = files ? ` in ${counted(files, "file")}` : "";
  const others = count > openConflicts ? `, and ${counted(count - openConflicts, "other item")}` : "";
  return counted(openConflicts, "conflict") + where + others;
}

interface Props {
  readonly needs: Live<Needs>;
  readonly conflictingFiles: number | undefined;
}

export function NeedsPanel({ needs: { data, error }, conflictingFiles }: Props): JSX.Element {
  const { needs = [], conflicts = [], moreConflicts = 0 } = data ?? {};
  const count = needs.length + conflicts.length + moreConflicts;
  const text = data ? summaryOf(count, data, conflictingFiles) : COMPARING;
  const summary = text && !error && <p class="summary">{text}</p>;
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
