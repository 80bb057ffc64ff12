import { NativeSelect } from "@mantine/core";
import { same } from "../flow/tree";

export type Choice<T> = readonly [value: T, label: string];

interface Props<T> {
  label?: string;
  "aria-label"?: string;
  description?: string;
  error?: string;
  value: T;
  choices: readonly Choice<T>[];
  onChange: (value: T) => void;
}

/** A drop-down over values of any type. A stored value that is no longer offered stays visible. */
export function Choose<T>({ value, choices, onChange, ...input }: Props<T>) {
  const stray: Choice<T> = [value, typeof value === "string" ? value : "Choose…"];
  const all = choices.some(([choice]) => same(choice, value)) ? choices : [stray, ...choices];
  return (
    <NativeSelect
      {...input}
      miw={0}
      data={all.map(([, label], index) => ({ value: String(index), label }))}
      value={String(all.findIndex(([choice]) => same(choice, value)))}
      onChange={(event) => onChange((all[Number(event.currentTarget.value)] as Choice<T>)[0])}
    />
  );
}
