import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "./client.ts";
import { useLive } from "./live.ts";

interface Props {
  readonly session: string | undefined;
  readonly onSession: (session: string | undefined) => void;
}

/** Offers sessions long gone too. A large file is read for those only once the person reaches for the list. */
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
