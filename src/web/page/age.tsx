import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
] as const;

function ago(milliseconds: number): string {
  const unit = UNITS.find(([, size]) => milliseconds >= size);
  return unit ? `${Math.floor(milliseconds / unit[1])}${unit[0]} ago` : "just now";
}

export function Age({ at }: { at: string | null }): JSX.Element | null {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  if (at === null) return null;
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ago(Date.now() - Date.parse(at))}
    </time>
  );
}
