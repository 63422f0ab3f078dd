import type { JSX } from "preact";
import type { Insight } from "../../insights/views.ts";
import { Age } from "./age.tsx";
import { Prose } from "./prose.tsx";

/** The top of a card. */
export function InsightText({ insight: { title, body, at } }: { insight: Insight }): JSX.Element {
  return (
    <>
      <i class="glyph insight" />
      <h3 dir="auto">
        <Prose text={title} />
      </h3>
      <Age at={at} />
      <p class="body" dir="auto">
        <Prose text={body} />
      </p>
    </>
  );
}
