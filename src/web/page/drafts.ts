import type { InsightView } from "../api.ts";

type Subject = Pick<InsightView, "id" | "title" | "body">;

/** What a form is for, and what its fields hold when it opens. */
export type Draft = { readonly values?: Readonly<Record<string, string>> } & (
  | { readonly action: "announce"; readonly insight?: undefined }
  | { readonly action: "replace" | "retract" | "promote"; readonly insight: Subject }
);

// Unsent text is in the browser's lasting storage, since a restart's new link opens in a new tab.

const prefixOf = (project: string): string => `draft ${project} `;
const keyOf = (project: string, { action, insight }: Draft): string => `${prefixOf(project)}${action} ${insight?.id}`;
const read = (key: string): Draft | null => JSON.parse(localStorage.getItem(key) ?? "null");

export function keepDraft(project: string, draft: Draft): void {
  const isEmpty = Object.values(draft.values ?? {}).every((value) => value.trim() === "");
  if (isEmpty) discardDraft(project, draft);
  else localStorage.setItem(keyOf(project, draft), JSON.stringify(draft));
}

export function discardDraft(project: string, draft: Draft): void {
  localStorage.removeItem(keyOf(project, draft));
}

/** With what was typed into the same form earlier, if anything. */
export function resumed(project: string, draft: Draft): Draft {
  return read(keyOf(project, draft)) ?? draft;
}

export function keptDrafts(project: string): Draft[] {
  return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefixOf(project)) && read(key)) || []);
}
