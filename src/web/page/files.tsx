import type { JSX } from "preact";
import type { FileGrid, FileRow } from "../api.ts";
import type { Live } from "./live.ts";
import { Name, tint } from "./name.tsx";
import { Panel } from "./panel.tsx";

function Cell({ file, session }: { file: FileRow; session: string }): JSX.Element {
  const conflict = file.conflicts.some(({ sessions }) => sessions.includes(session));
  const changed = file.changedBy.includes(session);
  return (
    <td class="tinted" style={tint(session)}>
      {conflict && <i class="glyph conflict" role="img" aria-label="conflict" />}
      {changed && !conflict && <i class="glyph changed" role="img" aria-label="changed" />}
      {file.claim?.session === session && (
        <i class="glyph claim" role="img" aria-label="claimed" title={file.claim.reason} />
      )}
    </td>
  );
}

function Row({ file, sessions }: { file: FileRow; sessions: readonly string[] }): JSX.Element {
  const cut = file.path.replace(/\/(\*\*)?$/, "").lastIndexOf("/") + 1;
  return (
    <tr class={file.conflicts.length > 0 ? "clash" : ""}>
      <th scope="row">
        <div class="path" title={file.path}>
          <span class="folder">
            <bdi dir="ltr">{file.path.slice(0, cut)}</bdi>
          </span>
          <bdi class="file">{file.path.slice(cut)}</bdi>
        </div>
        {file.conflicts.map(({ text }) => (
          <small key={text}>{text}</small>
        ))}
        {file.claim?.pattern === file.path && <small>{file.claim.reason}</small>}
      </th>
      {sessions.map((session) => (
        <Cell key={session} file={file} session={session} />
      ))}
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
      {data?.skipped.map(({ checkout, against, reason }) => (
        <p key={`${checkout} ${against}`} class="error">
          {checkout} was not fully compared{against && ` with ${against}`}: {reason}
        </p>
      ))}
      {data?.total === 0 && <p class="nothing">No live session has changed or claimed a file.</p>}
      {data && data.total > 0 && (
        <div class="scroll">
          <table>
            <thead>
              <tr>
                <td />
                {data.sessions.map((name) => (
                  <th key={name} scope="col">
                    <Name name={name} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {data.files.map((file) => (
                <Row key={file.path} file={file} sessions={data.sessions} />
              ))}
            </tbody>
          </table>
          {data.total > data.files.length && (
            <p class="nothing">and {(data.total - data.files.length).toLocaleString()} more</p>
          )}
        </div>
      )}
    </Panel>
  );
}
