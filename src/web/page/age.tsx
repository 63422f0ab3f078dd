import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ago, ahead } from "../../text/age.ts";

function Time({ at, words }: { at: string; words: (time: number) => string }): JSX.Element {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {words(Date.parse(at))}
    </time>
  );
}

export function Age({ at }: { at: string | null }): JSX.Element | null {
  return at === null ? null : <Time at={at} words={ago} />;
}

export function TimeLeft({ until }: { until: string }): JSX.Element {
  return <Time at={until} words={ahead} />;
}
