import type { JSX } from "preact";

interface Props {
  readonly name: string;
  readonly label: string;
  readonly hint: string;
  /** In code points. A field with a limit is required. Longer text is refused by the server, never cut here. */
  readonly limit?: number;
  readonly value: string;
  readonly onValue: (value: string) => void;
  readonly long?: boolean;
}

export function Field({ name, label, hint, limit, value, onValue, long }: Props): JSX.Element {
  const length = [...value].length;
  const props = {
    id: name,
    name,
    value,
    placeholder: hint,
    required: limit !== undefined,
    autocomplete: "off",
    onInput: (event: Event): void => onValue((event.currentTarget as HTMLInputElement).value),
  };
  return (
    <div class="field">
      <label for={name}>{label}</label>
      {limit !== undefined && (
        <small class={length > limit ? "over" : ""}>
          {length} / {limit}
        </small>
      )}
      {long ? <textarea rows={4} {...props} /> : <input type="text" {...props} />}
    </div>
  );
}
