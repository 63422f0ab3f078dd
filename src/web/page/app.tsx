import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FileGrid, Needs, Overview } from "../api.ts";
import { Board, type Filter, NO_FILTER } from "./board.tsx";
import { Composer } from "./composer.tsx";
import { useConnection } from "./connection.ts";
import { DigestPanel } from "./digest.tsx";
import type { Draft } from "./drafts.ts";
import { Header, type View } from "./header.tsx";
import { useKey } from "./keys.ts";
import { useLive } from "./live.ts";
import { tint } from "./name.tsx";
import { NeedsPanel } from "./needs.tsx";
import { type Confirmation, KeptDrafts, Shrunk, Stale, Toast } from "./notices.tsx";
import { ReviewPanel } from "./review.tsx";
import { Locked, Welcome } from "./welcome.tsx";

export function App(): JSX.Element {
  const connection = useConnection();
  const { data: overview, error } = useLive<Overview>("overview");
  const grid = useLive<FileGrid>("files");
  const needs = useLive<Needs>("needs");
  const [view, setView] = useState<View>("Now");
  const [filter, setFilter] = useState<Filter>(NO_FILTER);
  const [draft, setDraft] = useState<Draft>();
  const [confirmation, setConfirmation] = useState<Confirmation>();
  const conflictCount = needs.data?.openConflicts ?? 0;

  const announce = (): void => setDraft({ action: "announce" });
  const show = (wanted: Partial<Filter>): void => {
    setView("Now");
    setFilter({ ...NO_FILTER, ...wanted });
  };
  useKey("a", announce);
  useKey("Escape", () => setFilter(NO_FILTER));
  useEffect(() => {
    if (overview) document.title = `${conflictCount ? `(${conflictCount}) ` : ""}${overview.project} · Khala`;
  }, [overview, conflictCount]);

  // Live sessions have the first pick of the colours.
  for (const { name, presence } of overview?.sessions ?? []) if (presence !== "gone") tint(name);

  const composer = overview && draft && (
    <Composer draft={draft} overview={overview} onSent={setConfirmation} onClose={() => setDraft(undefined)} />
  );
  const isLocked = connection.state === "refused";
  return (
    <>
      {isLocked && <Locked />}
      {!isLocked && (
        <div class="pinned">
          <Header
            project={overview?.project}
            connection={connection.state}
            conflicts={conflictCount}
            view={view}
            onView={setView}
            onAnnounce={announce}
          />
          {connection.state === "lost" && <Stale since={connection.heardAt} />}
        </div>
      )}
      {error && connection.state === "live" && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {!isLocked && overview && (
        <main class={`board ${connection.state}`}>
          {overview.hasShrunk && <Shrunk />}
          {!draft && <KeptDrafts project={overview.key} onDraft={setDraft} />}
          {view === "Now" && !overview.hasJoined && <Welcome isBrief={overview.begun} />}
          {view === "Now" && overview.begun && (
            <>
              {overview.hasJoined && <NeedsPanel needs={needs} conflictingFiles={grid.data?.conflicts} />}
              <Board sessions={overview.sessions} grid={grid} filter={filter} onFilter={setFilter} onDraft={setDraft} />
            </>
          )}
          {view === "Digest" && <DigestPanel onShow={show} />}
          {view === "Review" && <ReviewPanel after={confirmation} onDraft={setDraft} />}
        </main>
      )}
      {composer}
      <Toast confirmation={confirmation} />
    </>
  );
}
