import type { JSX } from "preact";
import type { SessionOverview } from "../../hub/overview.ts";
import type { SessionConflicts } from "../api.ts";
import { Age } from "./age.tsx";
import { Icon } from "./icon.tsx";
import { Name } from "./name.tsx";
import { Prose } from "./prose.tsx";

interface Props {
  readonly name: string;
  /** Missing for a writer who never joined, such as the person at the terminal. */
  readonly session: SessionOverview | undefined;
  readonly conflicts: SessionConflicts | undefined;
  readonly chosen: boolean;
  readonly onChoose: () => void;
}

export function LaneLabel({ name, session, conflicts, chosen, onChoose }: Props): JSX.Element {
  return (
    <button type="button" class="label" aria-pressed={chosen} onClick={onChoose}>
      <i class="presence" />
      <span class="who">
        <Name name={name} />
        {session && <bdi>{session.host}</bdi>}
        {session?.branch && (
          <bdi class="branch" title={session.branch}>
            <Icon name="branch" />
            {session.branch}
          </bdi>
        )}
      </span>
      <span class="state">
        {session?.presence}
        {session && session.presence !== "active" && (
          <>
            , <Age at={session.lastSeen} />
          </>
        )}
      </span>
      <bdi class="task" title={session?.task}>
        <Prose text={session ? session.task || "No task stated" : "Writes without joining"} />
      </bdi>
      <span class="badges">
        {conflicts && (
          <span class="badge alarm" title={conflicts.lines.join("\n")}>
            <i class="glyph conflict" />
            {conflicts.count}
          </span>
        )}
        {session && session.claims.length > 0 && (
          <span class="badge" title={session.claims.map((claim) => `Claims ${claim}`).join("\n")}>
            <i class="glyph claim" />
            {session.claims.length}
          </span>
        )}
        {session?.unread && session.presence !== "gone" ? (
          <span class="badge unread">{session.unread.toLocaleString()} unread</span>
        ) : null}
      </span>
    </button>
  );
}
