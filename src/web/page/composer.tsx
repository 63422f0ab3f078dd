import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { InsightView, Overview } from "../api.ts";
import { Refusal, request } from "./client.ts";
import { Field } from "./field.tsx";

export type Draft =
  | { readonly action: "announce"; readonly insight?: undefined }
  | { readonly action: "replace" | "retract"; readonly insight: InsightView };

const WORDING = {
  announce: ["Announce to all sessions", "Announce"],
  replace: ["Replace an insight", "Replace"],
  retract: ["Retract an insight", "Retract"],
} as const;

function send({ action, insight }: Draft, form: FormData): Promise<Response> {
  const { title, body, paths, reason } = Object.fromEntries(form);
  const post = (path: string, value: object): Promise<Response> =>
    request(path, { method: "POST", body: JSON.stringify(value) });
  if (action === "retract") return post(`insights/${encodeURIComponent(insight.id)}/retract`, { reason });
  const list = String(paths)
    .split(/,(?![^{]*})/)
    .map((path) => path.trim());
  return post("insights", { title, body, paths: list.filter(Boolean), replaces: insight ? [insight.id] : [] });
}

interface Props {
  readonly draft: Draft;
  readonly overview: Overview;
  readonly onClose: () => void;
}

export function Composer({ draft, overview: { limits, writer }, onClose }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState("");
  const [sending, setSending] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (sending) return;
    setSending(true);
    try {
      const response = await send(draft, new FormData(event.target as HTMLFormElement));
      if (!(await response.json()).isRepeat) return dialog.current?.close();
      setError("You have already shared this, so nothing was sent. To send it again, use Replace on that insight.");
      setSending(false);
    } catch (failure) {
      setError(failure instanceof Refusal ? failure.message : "The server did not answer. Is khala ui still running?");
      setSending(false);
    }
  };
  const submitByKey = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    (event.currentTarget as HTMLFormElement).requestSubmit();
  };

  const { action, insight } = draft;
  const [heading, verb] = WORDING[action];
  return (
    <dialog ref={dialog} aria-label={heading} onClose={onClose}>
      <form onSubmit={submit} onKeyDown={submitByKey}>
        <h2>{heading}</h2>
        {insight && <blockquote dir="auto">{insight.title}</blockquote>}
        {action === "retract" ? (
          <Field name="reason" label="Reason" hint="Why it no longer holds" limit={limits.body} long />
        ) : (
          <>
            <Field
              name="title"
              label="Title"
              hint="What every session should know"
              limit={limits.title}
              initial={insight?.title}
            />
            <Field
              name="body"
              label="Details"
              hint="One to three sentences: why, and what to do"
              limit={limits.body}
              initial={insight?.body}
              long
            />
            <Field
              name="paths"
              label="Paths"
              hint="Optional, with commas between"
              initial={insight?.givenPaths.join(", ")}
            />
          </>
        )}
        {error && (
          <p class="error" role="alert">
            {error}
          </p>
        )}
        <footer>
          <p>
            Recorded as <b>{writer}</b>. Each session gets it before its next step.
          </p>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={action === "retract" ? "primary danger" : "primary"} disabled={sending}>
            {verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
