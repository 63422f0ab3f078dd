import type { JSX } from "preact";

interface Props<T> {
  readonly label: string;
  /** By the words on each button. */
  readonly options: Readonly<Record<string, T>>;
  readonly value: T;
  readonly onValue: (value: T) => void;
}

export function Choice<T>({ label, options, value, onValue }: Props<T>): JSX.Element {
  return (
    <fieldset class="choice" aria-label={label}>
      {Object.entries(options).map(([words, option]) => (
        <button key={words} type="button" aria-pressed={option === value} onClick={() => onValue(option)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}
