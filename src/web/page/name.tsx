import type { JSX } from "preact";

/** Far apart from their neighbours, and none of them the red that marks a conflict. */
const HUES = [255, 160, 310, 70, 205, 345, 125, 283];

const hues = new Map<string, number>();

/** A style that gives an element, and all within it, a session's colour. Each new name takes the next one, for good. */
export function tint(name: string): Record<string, number> {
  const hue = hues.get(name) ?? (HUES[hues.size % HUES.length] as number);
  hues.set(name, hue);
  return { "--hue": hue };
}

export function Name({ name }: { name: string }): JSX.Element {
  const [own, machine] = name.split(/(@.*)/s);
  return (
    <bdi class="name tinted" style={tint(name)} title={name}>
      {own}
      {machine && <small>{machine}</small>}
    </bdi>
  );
}
