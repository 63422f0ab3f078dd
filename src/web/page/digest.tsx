import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Digest } from "../../hub/digest/digest.ts";
import type { SessionDigest } from "../../hub/digest/sessions.ts";
import { hasNews, presenceText, workText } from "../../hub/digest/text.ts";
import { pathList } from "../../text/lists.ts";
import type { Filter } from "./board.tsx";
import { Choice } from "./choice.tsx";
import { useAnswer } from "./live.ts";
import { Name, tint } from "./name.tsx";
import { Panel } from "./panel.tsx";
import { Prose } from "./prose.tsx";

const PERIODS = { "1h": "1h", "8h": "8h", "24h": "24h", "7d": "7d" };
const MOST_INSIGHTS = 5;
const MOST_FILES = 8;

type Show = (filter: Partial<Filter>) => void;

function SessionCard({ session, onShow }: { session: SessionDigest; onShow: Show }): JSX.Element {
  const { name, task, files, lastMessage, insights, insightCount } = session;
  return (
    <article class="card tinted" style={tint(name)}>
      <i class="glyph join" />
      <h3>
        <Name name={name} />{" "}
        <bdi>
          <Prose text={task ?? ""} />
        </bdi>
      </h3>
      <small>{presenceText(session)}</small>
      <p>
        {workText(session) || (!hasNews(session) && "Nothing to report")}
        {files.length > 0 && `: ${pathList(files, MOST_FILES)}`}
      </p>
      {lastMessage && (
        <p dir="auto">
          Last said: <Prose text={lastMessage} />
        </p>
      )}
      {insights.slice(-MOST_INSIGHTS).map(({ id, title }) => (
        <p key={id}>
          <button type="button" class="link" dir="auto" onClick={() => onShow({ query: id })}>
            <Prose text={title} />
          </button>
        </p>
      ))}
      {insightCount > MOST_INSIGHTS && (
        <p>
          <button type="button" class="link" onClick={() => onShow({ session: name })}>
            and {(insightCount - MOST_INSIGHTS).toLocaleString()} more
          </button>
        </p>
      )}
    </article>
  );
}

/** A name can have had several holders. A live one's key stays as it is, so that its card keeps the focus. */
function keyOf({ name, presence, lastSeen }: SessionDigest): string {
  return presence === "active" || presence === "idle" ? name : `${name} ${lastSeen}`;
}

export function DigestPanel({ onShow }: { onShow: Show }): JSX.Element {
  const [since, setSince] = useState("24h");
  const { data, error } = useAnswer<Digest>(`digest?since=${since}`);
  const tools = <Choice label="Period" options={PERIODS} value={since} onValue={setSince} />;
  return (
    <Panel title="Digest" count={data?.sessions.length} error={error} tools={tools}>
      {!data && !error && <p class="nothing">Asking git about each session's work…</p>}
      {data?.sessions.length === 0 && <p class="nothing">No session in this period.</p>}
      {data?.sessions.map((session) => (
        <SessionCard key={keyOf(session)} session={session} onShow={onShow} />
      ))}
    </Panel>
  );
}
