import type { JSX } from "preact";

/** `isBrief` leaves room for what has been written without a session. */
export function Welcome({ isBrief }: { isBrief: boolean }): JSX.Element {
  return (
    <section class={isBrief ? "welcome brief" : "welcome"}>
      <img src="/icon.svg" alt="" width="64" height="64" />
      <h2>No session has joined yet</h2>
      <p>What one session learns reaches the others before their next step. You will see it here as it happens.</p>
      <ol>
        <li>
          <span>Set up your agents, once</span>
          <code>khala install</code>
        </li>
        <li>
          <span>In an agent session in this project, type</span>
          <code>/khala auth</code>
        </li>
        <li>
          <span>In a second one, in any worktree</span>
          <code>/khala db</code>
        </li>
      </ol>
      <p>
        No agent at hand? Run <code>khala join me</code> in a terminal.
      </p>
    </section>
  );
}

export function Locked(): JSX.Element {
  return (
    <main class="welcome">
      <img src="/icon.svg" alt="" width="64" height="64" />
      <h2>This page needs a fresh link</h2>
      <p>
        This link is stale, or was not copied exactly. Each run of <code>khala ui</code> prints a new one. Open the
        latest, with nothing added at its end.
      </p>
    </main>
  );
}
