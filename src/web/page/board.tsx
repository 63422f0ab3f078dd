import type { JSX } from "preact";
import type { SessionOverview } from "../../hub/overview.ts";
import type { FileGrid } from "../api.ts";
import { Activity } from "./activity.tsx";
import type { Draft } from "./drafts.ts";
import { Files } from "./files.tsx";
import { Insights } from "./insights.tsx";
import type { Live } from "./live.ts";
import { Sessions } from "./sessions.tsx";

export interface Filter {
  /** Narrows the insights. */
  readonly query: string;
  /** Narrows the insights and the activity. */
  readonly session: string | undefined;
}

export const NO_FILTER: Filter = { query: "", session: undefined };

interface Props {
  readonly sessions: readonly SessionOverview[];
  readonly grid: Live<FileGrid>;
  readonly filter: Filter;
  readonly onFilter: (filter: Filter) => void;
  readonly onDraft: (draft: Draft) => void;
}

/** The panels that follow the project live. */
export function Board({ sessions, grid, filter, onFilter, onDraft }: Props): JSX.Element {
  const showInsight = (id: string): void => onFilter({ ...NO_FILTER, query: id });
  return (
    <>
      <Sessions
        sessions={sessions}
        conflicts={grid.data?.bySession ?? []}
        chosen={filter.session}
        onChoose={(session) => onFilter({ ...filter, session })}
        onInsight={showInsight}
      />
      <Insights filter={filter} onFilter={onFilter} onInsight={showInsight} onDraft={onDraft} />
      <div class="side">
        <Files grid={grid} />
        <Activity session={filter.session} onInsight={showInsight} />
      </div>
    </>
  );
}
