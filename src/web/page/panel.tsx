import type { ComponentChildren, JSX } from "preact";

interface Props {
  readonly title: string;
  readonly count?: number | null | undefined;
  readonly error?: string | undefined;
  readonly tools?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Panel({ title, count, error, tools, children }: Props): JSX.Element {
  return (
    <section class={`panel ${title.toLowerCase().replace(" ", "-")}`} aria-label={title}>
      <header>
        <h2>
          {title}
          {count ? <span class="count">{count.toLocaleString()}</span> : null}
        </h2>
        {tools}
      </header>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {children}
    </section>
  );
}
