import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "./client.ts";
import { Icon } from "./icon.tsx";
import { type Live, useLive } from "./live.ts";

interface Pages {
  readonly offset: number;
  readonly size: number;
  /** Null while it is only known that more follow. */
  readonly total: number | null;
  /** The list became too short for the page that was shown. */
  readonly wasCut: boolean;
  readonly onMove: (offset: number) => void;
}

/** One page of a list. It is the first whenever `filter` changes, and the last if the list has become too short. */
export function usePage<T extends { total: number | null }>(
  path: string,
  filter: Parameters<typeof withQuery>[1],
  { size, first = false }: { size: number; first?: boolean },
): Live<T> & { pages: Pages } {
  const start = { key: JSON.stringify(filter), offset: 0, cutTo: -1 };
  const [stored, setPage] = useState(start);
  if (stored.key !== start.key) setPage(start);
  const { offset, cutTo } = stored.key === start.key ? stored : start;
  const live = useLive<T>(withQuery(path, { ...filter, offset, limit: size }), { first });
  const total = live.data ? live.data.total : 0;
  if (total !== null && offset > 0 && offset >= total) {
    setPage({ ...start, offset: Math.max(0, Math.ceil(total / size) - 1) * size, cutTo: total });
  }
  // Once entries are back, as after a restore, this is no longer the list that was cut.
  const wasCut = total !== null && total <= cutTo;
  return { ...live, pages: { offset, size, total, wasCut, onMove: (to) => setPage({ ...start, offset: to }) } };
}

/** Brings the top of the panel's list into view. */
export function scrollToTop(within: Element | null): void {
  const panel = within?.closest(".panel");
  panel?.querySelector(".scroll")?.scrollTo(0, 0);
  panel?.querySelector("header")?.scrollIntoView({ block: "nearest" });
  panel?.querySelector(".scroll > *")?.scrollIntoView({ block: "nearest" });
}

export function Pager({ of, pages }: { of: string; pages: Pages }): JSX.Element {
  const { offset, size, wasCut, onMove } = pages;
  const total = pages.total ?? Infinity;
  // A disabled button would drop the focus.
  const button = (label: string, icon: "previous" | "next", to: number): JSX.Element => {
    const isPossible = to >= 0 && to < total;
    const move = (event: Event): void => {
      onMove(to);
      scrollToTop(event.currentTarget as Element);
    };
    return (
      <button type="button" aria-label={label} aria-disabled={!isPossible} onClick={isPossible ? move : undefined}>
        <Icon name={icon} />
      </button>
    );
  };
  const [first, last, all] = [offset + 1, offset + size, total].map((n) => Math.min(n, total).toLocaleString());
  return (
    <>
      {wasCut && (
        <p class="notice">
          The list became shorter, and this is its last page. If entries vanished from the files,{" "}
          <code>khala restore</code> brings them back.
        </p>
      )}
      {total > size && (
        <nav class="pager" aria-label={`Pages of ${of}`}>
          <span>
            {first}–{last} of {pages.total === null ? "many" : all}
          </span>
          {button("Previous page", "previous", offset - size)}
          {button("Next page", "next", offset + size)}
        </nav>
      )}
    </>
  );
}
