import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ago } from "../../text/age.ts";

export function Age({ at }: { at: string | null }): JSX.Element | null {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  if (at === null) return null;
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ago(Date.parse(at))}
    </time>
  );
}
