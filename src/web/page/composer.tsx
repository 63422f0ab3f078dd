import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Overview } from "../api.ts";
import { type Draft, discardDraft, keepDraft, resumed } from "./drafts.ts";
import { Field } from "./field.tsx";
import type { Confirmation } from "./notices.tsx";
import { Prose } from "./prose.tsx";
import { explain, send } from "./send.ts";

const WORDING = {
  announce: ["Announce to all sessions", "Announce"],
  replace: ["Replace an insight", "Replace"],
  retract: ["Retract an insight", "Retract"],
  promote: ["Promote an insight", "Promote"],
} as const;

interface Props {
  readonly draft: Draft;
  readonly overview: Overview;
  readonly onSent: (confirmation: Confirmation) => void;
  readonly onClose: () => void;
}

export function Composer({ draft: opened, overview: { key, limits, writer }, onSent, onClose }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [draft, setDraft] = useState(() => resumed(key, opened));
  const [error, setError] = useState("");
  const [sending, setSending] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const finish = (): void => {
    discardDraft(key, draft);
    dialog.current?.close();
  };
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (sending) return;
    setSending(true);
    try {
      onSent(await send(draft));
      finish();
    } catch (failure) {
      const { text, field } = explain(failure, draft);
      setError(text);
      setSending(false);
      if (field) document.getElementById(field)?.focus();
    }
  };
  const submitByKey = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    (event.currentTarget as HTMLFormElement).requestSubmit();
  };
  const bind = (name: string): { name: string; value: string; onValue: (value: string) => void } => ({
    name,
    value: draft.values?.[name] ?? "",
    onValue: (value) => {
      const changed = { ...draft, values: { ...draft.values, [name]: value } };
      setDraft(changed);
      keepDraft(key, changed);
    },
  });

  const { action, insight } = draft;
  const [heading, verb] = WORDING[action];
  return (
    <dialog ref={dialog} aria-label={heading} onClose={onClose}>
      <form onSubmit={submit} onKeyDown={submitByKey}>
        <h2>{heading}</h2>
        {insight && (
          <blockquote dir="auto">
            <Prose text={action === "promote" ? `${insight.title}\n${insight.body}` : insight.title} />
          </blockquote>
        )}
        {action === "retract" && (
          <Field {...bind("reason")} label="Reason" hint="Why it no longer holds" limit={limits.body} long />
        )}
        {(action === "announce" || action === "replace") && (
          <>
            <Field {...bind("title")} label="Title" hint="What every session should know" limit={limits.title} />
            <Field
              {...bind("body")}
              label="Details"
              hint="One to three sentences: why, and what to do"
              limit={limits.body}
              long
            />
            <Field {...bind("paths")} label="Paths" hint="Optional, with commas between" />
          </>
        )}
        {error && (
          <p class="error" role="alert">
            {error}
          </p>
        )}
        <footer>
          {action === "promote" ? (
            <p>It is added to AGENTS.md or CLAUDE.md, where agents follow it as your instruction.</p>
          ) : (
            <p>
              Recorded as <b>{writer}</b>. Each session gets it before its next step.
            </p>
          )}
          <button type="button" onClick={finish}>
            {action === "promote" ? "Cancel" : "Discard"}
          </button>
          {/* A disabled button would drop the focus out of the form. */}
          <button type="submit" class={action === "retract" ? "primary danger" : "primary"} aria-disabled={sending}>
            {verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
