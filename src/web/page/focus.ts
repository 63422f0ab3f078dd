import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

/** For a list of cards. When the one with the focus goes away, the one in its place gets it, or else the list. */
export function useKeptFocus(): RefObject<HTMLDivElement | null> {
  const list = useRef<HTMLDivElement>(null);
  const place = useRef(-1);
  const cards = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>(".card") ?? [])];
  useEffect(() => {
    // A form that was opened from a card is no move away from it.
    const note = ({ target }: Event): void => {
      if ((target as Element).closest("dialog")) return;
      place.current = cards().findIndex((card) => card.contains(target as Element));
    };
    const removal = new AbortController();
    for (const type of ["focusin", "pointerdown"]) addEventListener(type, note, { signal: removal.signal });
    return () => removal.abort();
  }, []);
  useLayoutEffect(() => {
    if (place.current < 0 || document.activeElement !== document.body) return;
    (cards()[place.current] ?? cards().at(-1) ?? list.current)?.focus({ preventScroll: true });
  });
  return list;
}
