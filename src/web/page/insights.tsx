import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { InsightPage } from "../api.ts";
import type { Filter } from "./board.tsx";
import { Choice } from "./choice.tsx";
import type { Draft } from "./drafts.ts";
import { useKeptFocus } from "./focus.ts";
import { Icon } from "./icon.tsx";
import { InsightCard } from "./insight-card.tsx";
import { moveFocus, useKey } from "./keys.ts";
import { Pager, scrollToTop, usePage } from "./pager.tsx";
import { Panel } from "./panel.tsx";
import { SessionFilter } from "./session-filter.tsx";

const PAGE = 30;

interface Props {
  readonly filter: Filter;
  readonly onFilter: (filter: Filter) => void;
  readonly onInsight: (id: string) => void;
  readonly onDraft: (draft: Draft) => void;
}

export function Insights({ filter: { query, session }, onFilter, onInsight, onDraft }: Props): JSX.Element {
  const [all, setAll] = useState(false);
  const q = query.trim();
  const { data, error, pages } = usePage<InsightPage>("insights", { q, session, all }, { size: PAGE, first: true });
  const list = useKeptFocus();
  useLayoutEffect(() => {
    // Without a filter the page stays where it is, so that it opens on what needs the person.
    if (q || session || all) scrollToTop(list.current);
    else list.current?.scrollTo(0, 0);
  }, [q, session, all]);

  const onQuery = (text: string): void => onFilter({ query: text, session });
  const onSession = (name: string | undefined): void => onFilter({ query, session: name });
  const search = useRef<HTMLInputElement>(null);
  useKey("/", () => search.current?.select());
  useKey("j", () => moveFocus(document, ".card", 1));
  useKey("k", () => moveFocus(document, ".card", -1));
  const leaveSearch = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === "Enter") moveFocus(document, ".card", 1);
    if (event.key === "Escape") search.current?.blur();
  };

  const tools = (
    <>
      <SessionFilter session={session} onSession={onSession} />
      <label class="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label="Search insights"
          placeholder="Words, path or id"
          maxLength={500}
          value={query}
          onInput={(event) => onQuery(event.currentTarget.value)}
          onKeyDown={leaveSearch}
        />
        <kbd>/</kbd>
      </label>
      <Choice label="Which insights" options={{ Current: false, All: true }} value={all} onValue={setAll} />
    </>
  );
  return (
    <Panel title="Insights" count={data?.total} error={error} tools={tools}>
      <div class="scroll" ref={list} tabIndex={-1}>
        {data?.insights.map((insight) => (
          <InsightCard
            key={`${insight.id} ${insight.title} ${insight.body}`}
            insight={insight}
            onInsight={onInsight}
            onSession={(name) => onFilter({ query: "", session: name })}
            onDraft={onDraft}
          />
        ))}
        {data?.total === 0 && (
          <p class="nothing">
            {q || session
              ? "No insight matches."
              : "Nothing has been learned yet. Sessions share what affects the others, and so can you, with Announce."}
          </p>
        )}
      </div>
      <Pager of="insights" pages={pages} />
    </Panel>
  );
}
