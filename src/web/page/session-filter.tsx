import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "./client.ts";
import { useLive } from "./live.ts";

interface Props {
  readonly session: string | undefined;
  readonly onSession: (session: string | undefined) => void;
}

/** Offers everyone who ever wrote. Large files are read whole for that only once the person reaches for it. */
export function SessionFilter({ session, onSession }: Props): JSX.Element {
  const [all, setAll] = useState(false);
  const { data } = useLive<{ writers: string[] }>(withQuery("writers", { all }));
  const names = [...new Set([...(data?.writers ?? []), ...(session ? [session] : [])])];
  return (
    <select
      class="filter"
      aria-label="Session"
      value={session ?? ""}
      onFocus={() => setAll(true)}
      onChange={(event) => onSession(event.currentTarget.value || undefined)}
    >
      <option value="">Every session</option>
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
