import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import { addChild, lineEnding, nodeAt, parseJson, removeChild, replaceValue } from "./json-text.ts";
import type { JsonEdit } from "./setup.ts";

type Path = readonly string[];

export interface JsonState {
  readonly text: string;
  /** The objects and arrays that Khala made to hold its entries, outermost first. The empty path is the root. */
  readonly parents: readonly Path[];
}

/** Takes out the entries of `had` that are no longer wanted, and puts in those of `wanted` that are missing. */
export function reviseJson(state: JsonState, had: readonly JsonEdit[], wanted: readonly JsonEdit[]): JsonState {
  let next = state;
  // Last in, first out: each removal then meets the very layout that its addition left.
  for (const edit of had.toReversed()) {
    const stays = wanted.some((other) => sameEntry(edit, other));
    const node = stays ? undefined : find(next.text, edit);
    if (node) next = dropEmptyParents({ ...next, text: removeChild(next.text, node) });
  }
  for (const edit of wanted) {
    next = { ...next, text: withoutOtherForms(next.text, edit) };
    const ours = had.some((other) => sameEntry(edit, other));
    next = put(next, edit, ours);
  }
  return dropEmptyParents(next);
}

function withoutOtherForms(text: string, edit: JsonEdit): string {
  if (!edit.replaces) return text;
  const pattern = new RegExp(edit.replaces);
  const isOther = (value: unknown): boolean => pattern.test(JSON.stringify(value)) && !same(value, edit.value);
  const list = nodeAt(parseJson(text), edit.path);
  const other = list?.type === "array" && list.children?.find((item) => isOther(getNodeValue(item)));
  return other ? withoutOtherForms(removeChild(text, other), edit) : text;
}

function sameEntry(a: JsonEdit, b: JsonEdit): boolean {
  return a.kind === b.kind && isDeepStrictEqual(a.path, b.path) && (a.kind === "json-key" || same(a.value, b.value));
}

/** Compares as JSON: parsed objects have no prototype, and `undefined` is never written. */
function same(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
}

function find(text: string, edit: JsonEdit): Node | undefined {
  const node = nodeAt(parseJson(text), edit.path);
  if (edit.kind === "json-key") return node;
  return node?.type === "array" ? node.children?.findLast((item) => same(getNodeValue(item), edit.value)) : undefined;
}

function put(state: JsonState, edit: JsonEdit, ours: boolean): JsonState {
  const node = find(state.text, edit);
  if (node && same(getNodeValue(node), edit.value)) return state;
  if (node && ours) return { ...state, text: replaceValue(state.text, node, edit.value) };
  if (node) throw new Error(`it has a "${edit.path.join(".")}" entry that Khala did not write`);

  const isKey = edit.kind === "json-key";
  const path = isKey ? edit.path.slice(0, -1) : edit.path;
  const { text, parents } = withParent(state, path, isKey ? "object" : "array");
  const parent = nodeAt(parseJson(text), path) as Node;
  return { text: addChild(text, parent, edit.value, isKey ? edit.path.at(-1) : undefined), parents };
}

function withParent(state: JsonState, path: Path, type: "object" | "array"): JsonState {
  const node = nodeAt(parseJson(state.text), path);
  if (node?.type === type) return state;
  if (node) throw new Error(`${path.length ? `"${path.join(".")}"` : "its content"} is not an ${type}`);
  if (path.length === 0) {
    return { text: state.text.replace(/^\uFEFF?/, `$&{}${lineEnding(state.text)}`), parents: [[]] };
  }
  const { text, parents } = withParent(state, path.slice(0, -1), "object");
  const holder = nodeAt(parseJson(text), path.slice(0, -1)) as Node;
  return { text: addChild(text, holder, type === "array" ? [] : {}, path.at(-1)), parents: [...parents, path] };
}

function dropEmptyParents(state: JsonState): JsonState {
  let { text } = state;
  const parents: Path[] = [];
  for (const path of state.parents.toReversed()) {
    const node = nodeAt(parseJson(text), path);
    if (!node) continue;
    const after = node.offset + node.length;
    if (!/^[[{]\s*[\]}]$/.test(text.slice(node.offset, after))) parents.unshift(path);
    else if (node.parent) text = removeChild(text, node);
    else text = text.slice(0, node.offset) + text.slice(after).replace(/^\r?\n/, "");
  }
  return { text, parents };
}
