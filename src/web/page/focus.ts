import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

/** For a list of cards. When the one with the focus goes away, the one in its place gets it, or the list while it is empty. */
export function useKeptFocus(): RefObject<HTMLDivElement | null> {
  const list = useRef<HTMLDivElement>(null);
  const place = useRef(-1);
  const cards = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>(".card") ?? [])];
  useEffect(() => {
    // A form that was opened from a card is no move away from it.
    const note = ({ target }: Event): void => {
      if (target === list.current || (target as Element).closest("dialog")) return;
      place.current = cards().findIndex((card) => card.contains(target as Element));
    };
    const removal = new AbortController();
    for (const type of ["focusin", "pointerdown"]) addEventListener(type, note, { signal: removal.signal });
    return () => removal.abort();
  }, []);
  useLayoutEffect(() => {
    const isLost = document.activeElement === document.body || document.activeElement === list.current;
    if (place.current < 0 || !isLost) return;
    (cards()[place.current] ?? cards().at(-1) ?? list.current)?.focus({ preventScroll: true });
  });
  return list;
}
