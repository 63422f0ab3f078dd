import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FileGrid, Overview } from "../api.ts";
import { Activity } from "./activity.tsx";
import { Composer, type Draft } from "./composer.tsx";
import { Files } from "./files.tsx";
import { Header } from "./header.tsx";
import { Insights } from "./insights.tsx";
import { useKey } from "./keys.ts";
import { useConnection, useLive } from "./live.ts";
import { tint } from "./name.tsx";
import { Sessions } from "./sessions.tsx";
import { Locked, Welcome } from "./welcome.tsx";

export function App(): JSX.Element {
  const connection = useConnection();
  const { data: overview, error } = useLive<Overview>("overview");
  const grid = useLive<FileGrid>("files");
  const [session, setSession] = useState<string>();
  const [query, setQuery] = useState("");
  const [draft, setDraft] = useState<Draft>();
  const conflicts = grid.data?.files.filter((file) => file.conflicts.length > 0) ?? [];
  const conflictCount = grid.data?.conflicts ?? 0;

  const announce = (): void => setDraft({ action: "announce" });
  const showInsight = (id: string): void => {
    setSession(undefined);
    setQuery(id);
    document.querySelector(".insights")?.scrollIntoView({ block: "nearest" });
  };
  useKey("a", announce);
  useKey("Escape", () => {
    setSession(undefined);
    setQuery("");
  });
  useEffect(() => {
    if (overview) document.title = `${conflictCount ? `(${conflictCount}) ` : ""}${overview.project} · Khala`;
  }, [overview, conflictCount]);

  // Live sessions have the first pick of the colours.
  for (const { name, presence } of overview?.sessions ?? []) if (presence !== "gone") tint(name);

  // The form stays open, so that a restart of the server does not take what was typed.
  const isLocked = connection === "refused";
  return (
    <>
      {isLocked ? (
        <Locked />
      ) : (
        <Header overview={overview} connection={connection} conflicts={conflictCount} onAnnounce={announce} />
      )}
      {error && connection === "live" && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {!isLocked && overview && !overview.begun && <Welcome />}
      {!isLocked && overview?.begun && (
        <main class="board">
          <Sessions
            sessions={overview.sessions}
            conflicts={conflicts}
            chosen={session}
            onChoose={setSession}
            onInsight={showInsight}
          />
          <Insights
            query={query}
            session={session}
            onQuery={setQuery}
            onEveryone={() => setSession(undefined)}
            onInsight={showInsight}
            onDraft={setDraft}
          />
          <div class="side">
            <Files grid={grid} />
            <Activity session={session} onInsight={showInsight} />
          </div>
        </main>
      )}
      {overview && draft && <Composer draft={draft} overview={overview} onClose={() => setDraft(undefined)} />}
    </>
  );
}
