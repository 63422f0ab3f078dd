import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** An offset that returns to the first page whenever `filter` changes. */
export function useOffset(filter: string): [number, (offset: number) => void] {
  const [page, setPage] = useState({ filter, offset: 0 });
  if (page.filter !== filter) setPage({ filter, offset: 0 });
  return [page.filter === filter ? page.offset : 0, (offset) => setPage({ filter, offset })];
}

interface Props {
  readonly of: string;
  readonly offset: number;
  readonly size: number;
  readonly total: number;
  readonly onMove: (offset: number) => void;
}

export function Pager({ of, offset, size, total, onMove }: Props): JSX.Element | null {
  if (offset === 0 && total <= size) return null;
  const move = (event: Event, to: number): void => {
    onMove(to);
    (event.currentTarget as Element).closest(".panel")?.querySelector(".scroll")?.scrollTo(0, 0);
  };
  const [first, last, all] = [offset + 1, offset + size, total].map((n) => Math.min(n, total).toLocaleString());
  return (
    <nav class="pager" aria-label={`Pages of ${of}`}>
      <span>
        {first}–{last} of {all}
      </span>
      <button type="button" aria-label="Previous page" disabled={offset === 0} onClick={(e) => move(e, offset - size)}>
        <Icon name="previous" />
      </button>
      <button
        type="button"
        aria-label="Next page"
        disabled={offset + size >= total}
        onClick={(e) => move(e, offset + size)}
      >
        <Icon name="next" />
      </button>
    </nav>
  );
}
