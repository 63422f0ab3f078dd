import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { InsightPage } from "../api.ts";
import { withQuery } from "./client.ts";
import type { Draft } from "./composer.tsx";
import { Icon } from "./icon.tsx";
import { InsightCard } from "./insight-card.tsx";
import { moveFocus, useKey } from "./keys.ts";
import { useLive } from "./live.ts";
import { Name } from "./name.tsx";
import { Pager, useOffset } from "./pager.tsx";
import { Panel } from "./panel.tsx";

const PAGE = 30;

interface Props {
  readonly query: string;
  readonly session: string | undefined;
  readonly onQuery: (query: string) => void;
  readonly onEveryone: () => void;
  readonly onInsight: (id: string) => void;
  readonly onDraft: (draft: Draft) => void;
}

export function Insights({ query, session, onQuery, onEveryone, onInsight, onDraft }: Props): JSX.Element {
  const [all, setAll] = useState(false);
  const filter = { q: query.trim(), session, all };
  const [offset, setOffset] = useOffset(JSON.stringify(filter));
  const { data, error } = useLive<InsightPage>(withQuery("insights", { ...filter, offset, limit: PAGE }), {
    first: true,
  });
  const search = useRef<HTMLInputElement>(null);
  useKey("/", () => search.current?.select());
  useKey("j", () => moveFocus(document, ".card", 1));
  useKey("k", () => moveFocus(document, ".card", -1));
  const leaveSearch = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === "Enter") moveFocus(document, ".card", 1);
    if (event.key === "Escape") {
      onQuery("");
      search.current?.blur();
    }
  };

  const tools = (
    <>
      {session !== undefined && (
        <button type="button" class="filter" aria-label={`Stop showing only ${session}`} onClick={onEveryone}>
          <Name name={session} />
          <Icon name="close" />
        </button>
      )}
      <label class="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label="Search insights"
          placeholder="Search"
          maxLength={500}
          value={query}
          onInput={(event) => onQuery(event.currentTarget.value)}
          onKeyDown={leaveSearch}
        />
        <kbd>/</kbd>
      </label>
      <fieldset class="choice" aria-label="Which insights">
        <button type="button" aria-pressed={!all} onClick={() => setAll(false)}>
          Current
        </button>
        <button type="button" aria-pressed={all} title="With those replaced or retracted" onClick={() => setAll(true)}>
          All
        </button>
      </fieldset>
    </>
  );
  return (
    <Panel title="Insights" count={data?.total} error={error} tools={tools}>
      <div class="scroll">
        {data?.insights.map((insight) => (
          <InsightCard
            key={`${insight.id} ${insight.title} ${insight.body}`}
            insight={insight}
            onInsight={onInsight}
            onDraft={onDraft}
          />
        ))}
        {data?.total === 0 && (
          <p class="nothing">
            {filter.q || session
              ? "No insight matches."
              : "Nothing has been learned yet. Sessions share what affects the others, and so can you, with Announce."}
          </p>
        )}
      </div>
      <Pager of="insights" offset={offset} size={PAGE} total={data?.total ?? 0} onMove={setOffset} />
    </Panel>
  );
}
