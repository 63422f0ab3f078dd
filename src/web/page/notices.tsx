import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Draft, keptDrafts } from "./drafts.ts";
import { Icon } from "./icon.tsx";

/** What came of a form. */
export interface Confirmation {
  readonly text: string;
  readonly warning?: string | undefined;
}

const TOAST_MS = 8000;

/** One with a warning stays until it is dismissed. */
export function Toast({ confirmation }: { confirmation: Confirmation | undefined }): JSX.Element {
  const [dismissed, dismiss] = useState<Confirmation>();
  useEffect(() => {
    const timer = confirmation?.warning ? undefined : setTimeout(dismiss, TOAST_MS, confirmation);
    return () => clearTimeout(timer);
  }, [confirmation]);
  return (
    <div role="status">
      {confirmation && confirmation !== dismissed && (
        <p class="toast">
          <span>
            {confirmation.text} <b>{confirmation.warning}</b>
          </span>
          <button type="button" aria-label="Dismiss" onClick={() => dismiss(confirmation)}>
            <Icon name="close" />
          </button>
        </p>
      )}
    </div>
  );
}

export function Stale({ since }: { since: number | undefined }): JSX.Element {
  return (
    <p class="notice stale" role="alert">
      <b>This page is stale.</b> The server has not answered{since && ` since ${new Date(since).toLocaleTimeString()}`}.
      If you suspended it, resume it with <code>fg</code>. If it has stopped, run <code>khala ui</code> and open the new
      link.
    </p>
  );
}

export function Shrunk(): JSX.Element | null {
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
  return (
    <p class="notice">
      The files in <code>.khala/</code> have shrunk. If that was not meant, <code>khala restore</code> brings the
      entries back.{" "}
      <button type="button" class="link" onClick={() => setDismissed(true)}>
        Dismiss
      </button>
    </p>
  );
}

export function KeptDrafts({ project, onDraft }: { project: string; onDraft: (draft: Draft) => void }): JSX.Element {
  return (
    <>
      {keptDrafts(project).map((draft) => (
        <p key={`${draft.action} ${draft.insight?.id}`} class="notice draft">
          An unsent draft is kept: <bdi>{Object.values(draft.values ?? {}).find(Boolean)}</bdi>
          <button type="button" class="link" onClick={() => onDraft(draft)}>
            Continue
          </button>
        </p>
      ))}
    </>
  );
}
