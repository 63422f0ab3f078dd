import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

/** Far apart from their neighbours, and none of them the red that marks a conflict. */
const HUES = [255, 160, 310, 70, 205, 345, 125, 283];

export const Names = createContext<readonly string[]>([]);

/** A style that gives an element, and all within it, the colour of a session. */
export function useTint(): (name: string) => Record<string, number> {
  const names = useContext(Names);
  return (name) => ({ "--hue": HUES[Math.max(0, names.indexOf(name)) % HUES.length] ?? 0 });
}

export function Name({ name }: { name: string }): JSX.Element {
  const [own, machine] = name.split(/(@.*)/s);
  return (
    <bdi class="name tinted" style={useTint()(name)} title={name}>
      {own}
      {machine && <small>{machine}</small>}
    </bdi>
  );
}
