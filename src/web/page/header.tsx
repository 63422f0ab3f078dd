import type { JSX } from "preact";
import { counted } from "../../format/words.ts";
import { Choice } from "./choice.tsx";
import type { Connection } from "./connection.ts";
import { Icon } from "./icon.tsx";
import { useKey } from "./keys.ts";

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("theme") ?? "";

/** Switches between the system's scheme and its opposite. */
function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.style.colorScheme = root.style.colorScheme === opposite ? "" : opposite;
  localStorage.setItem("theme", root.style.colorScheme);
}

const VIEWS = { Now: "Now", Digest: "Digest", Review: "Review" } as const;

export type View = keyof typeof VIEWS;

interface Props {
  readonly project: string | undefined;
  readonly connection: Connection["state"];
  /** The open ones. Each is two sides in one file, and a row of "Needs you". */
  readonly conflicts: number;
  readonly view: View;
  readonly onView: (view: View) => void;
  readonly onAnnounce: () => void;
}

export function Header({ project, connection, conflicts, view, onView, onAnnounce }: Props): JSX.Element {
  useKey("t", switchTheme);
  const showNeeds = (): void => {
    onView("Now");
    scrollTo(0, 0);
  };
  return (
    <header class="top">
      <img src="/icon.svg" alt="" width="28" height="28" />
      <h1>
        <span>Khala</span> <bdi>{project}</bdi>
      </h1>
      <output class={`pill ${connection}`}>
        {connection === "live" ? "Live" : connection === "lost" ? "Reconnecting" : "Connecting"}
      </output>
      {conflicts > 0 && (
        <button type="button" class="pill alarm" onClick={showNeeds}>
          <i class="glyph conflict" />
          {counted(conflicts, "conflict")}
        </button>
      )}
      <Choice label="View" options={VIEWS} value={view} onValue={onView} />
      <button
        type="button"
        class="theme"
        aria-label="Switch between light and dark"
        title="Light or dark (T)"
        onClick={switchTheme}
      >
        <Icon name="theme" />
      </button>
      <button type="button" class="primary" aria-label="Announce" aria-keyshortcuts="a" onClick={onAnnounce}>
        Announce <kbd>A</kbd>
      </button>
    </header>
  );
}
