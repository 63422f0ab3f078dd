import type { JSX } from "preact";
import type { Overview } from "../api.ts";
import { Icon } from "./icon.tsx";
import { useKey } from "./keys.ts";
import type { Connection } from "./live.ts";

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("theme") ?? "";

/** Switches between the system's scheme and its opposite. */
function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.style.colorScheme = root.style.colorScheme === opposite ? "" : opposite;
  localStorage.setItem("theme", root.style.colorScheme);
}

interface Props {
  readonly overview: Overview | undefined;
  readonly connection: Connection;
  readonly conflicts: number;
  readonly onAnnounce: () => void;
}

export function Header({ overview, connection, conflicts, onAnnounce }: Props): JSX.Element {
  useKey("t", switchTheme);
  return (
    <header class="top">
      <img src="/icon.svg" alt="" width="28" height="28" />
      <h1>
        Khala <bdi>{overview?.project}</bdi>
      </h1>
      <output class={`pill ${connection}`}>
        {connection === "live" ? "Live" : connection === "lost" ? "Reconnecting" : "Connecting"}
      </output>
      {conflicts > 0 && (
        <button
          type="button"
          class="pill alarm"
          onClick={() => document.querySelector(".files")?.scrollIntoView({ block: "nearest" })}
        >
          <i class="glyph conflict" />
          {conflicts} {conflicts === 1 ? "conflict" : "conflicts"}
        </button>
      )}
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
