import type { JSX } from "preact";
import type { FileGrid, FileRow } from "../api.ts";
import { TimeLeft } from "./age.tsx";
import type { Live } from "./live.ts";
import { Name, tint } from "./name.tsx";
import { Panel } from "./panel.tsx";
import { Prose } from "./prose.tsx";

/** Each two sessions that clash in a file are a conflict, so many sessions would fill the panel with one file. */
const MOST_PAIRS = 2;
const DEEDS = { changed: "changed", conflict: "conflict", claim: "claimed" } as const;

function Who({ name, deed }: { name: string; deed: keyof typeof DEEDS }): JSX.Element {
  return (
    <li class="tinted" style={tint(name)}>
      <i class={`glyph ${deed}`} role="img" aria-label={DEEDS[deed]} />
      <Name name={name} />
    </li>
  );
}

function Row({ file: { path, conflicts, changedBy, claim } }: { file: FileRow }): JSX.Element {
  const cut = path.replace(/\/(\*\*)?$/, "").lastIndexOf("/") + 1;
  const isInConflict = (name: string): boolean => conflicts.some(({ sessions }) => sessions.includes(name));
  return (
    <tr class={conflicts.length > 0 ? "clash" : ""}>
      <th scope="row">
        <div class="path" title={path}>
          <span class="folder">
            <bdi dir="ltr">{path.slice(0, cut)}</bdi>
          </span>
          <bdi class="file">{path.slice(cut)}</bdi>
        </div>
        {conflicts.length > MOST_PAIRS ? (
          <small>{conflicts.length} conflicts, listed under “Needs you”</small>
        ) : (
          conflicts.map(({ text }) => <small key={text}>{text}</small>)
        )}
        {claim?.pattern === path && (
          <small>
            {claim.reason && (
              <bdi>
                <Prose text={claim.reason} /> ·{" "}
              </bdi>
            )}
            ends <TimeLeft until={claim.until} />
          </small>
        )}
      </th>
      <td>
        <ul>
          {changedBy.map((name) => (
            <Who key={name} name={name} deed={isInConflict(name) ? "conflict" : "changed"} />
          ))}
          {claim && <Who name={claim.session} deed="claim" />}
        </ul>
      </td>
    </tr>
  );
}

export function Files({ grid: { data, error } }: { grid: Live<FileGrid> }): JSX.Element {
  const legend = (
    <ul class="legend" aria-hidden="true">
      <li>
        <i class="glyph changed" />
        changed
      </li>
      <li>
        <i class="glyph claim" />
        claimed
      </li>
    </ul>
  );
  return (
    <Panel title="Files" count={data?.total} error={error} tools={legend}>
      <div class="scroll">
        {data?.skipped.map(({ checkout, against, reason }) => (
          <p key={`${checkout} ${against}`} class="error">
            {checkout} was not fully compared{against && ` with ${against}`}: {reason}
          </p>
        ))}
        {data?.total === 0 && data.skipped.length === 0 && (
          <p class="nothing">No live session has changed or claimed a file.</p>
        )}
        <table>
          <tbody>
            {data?.files.map((file) => (
              <Row key={file.path} file={file} />
            ))}
          </tbody>
        </table>
        {data && data.total > data.files.length && (
          <p class="nothing">and {(data.total - data.files.length).toLocaleString()} more</p>
        )}
      </div>
    </Panel>
  );
}
