import { useEffect } from "preact/hooks";

/** Runs `action` when `key` is pressed while no form is open. In a field only Escape counts, which types nothing. */
export function useKey(key: string, action: () => void): void {
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const isInField = key !== "Escape" && (event.target as Element).closest("input, select");
      const typing = isInField || event.isComposing || document.querySelector("dialog");
      if (event.key !== key || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [key, action]);
}

/** Moves the focus to the next or previous of the elements that match `selector`, or to the first of them. */
export function moveFocus(within: ParentNode, selector: string, step: number): void {
  const all = [...within.querySelectorAll<HTMLElement>(selector)];
  const index = all.findIndex((element) => element.contains(document.activeElement));
  all[index < 0 ? 0 : index + step]?.focus();
}
