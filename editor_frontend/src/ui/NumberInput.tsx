import { Text, TextInput, type TextInputProps } from "@mantine/core";
import type { JsonNumber } from "../api/json";
import { asTyped } from "../flow/format";
import { readNumber, shiftPoint } from "../flow/numbers";
import { useTypedText } from "./useTypedText";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value: JsonNumber | undefined;
  /** Gets undefined for what is no number, so that half of what was typed is never stored. */
  onChange: (value: JsonNumber | undefined) => void;
  /** What is stored in place of undefined, where there must be a number. */
  fallback?: JsonNumber;
  unit?: string;
}

export function NumberInput({ value, onChange, unit, error, fallback, ...input }: Props) {
  const { text, remember } = useTypedText(
    value === undefined ? value : Number(value),
    value === undefined ? "" : asTyped(value),
  );
  const isUnreadable =
    text.trim() !== "" && text !== (value === undefined ? "" : asTyped(value)) && readNumber(text) === undefined;
  return (
    <TextInput
      {...input}
      inputMode="decimal"
      autoComplete="off"
      value={text}
      error={isUnreadable ? `Write a number such as ${asTyped(1200.5)}` : error}
      rightSection={
        unit && (
          <Text size="xs" c="dimmed">
            {unit}
          </Text>
        )
      }
      rightSectionWidth={unit ? 44 : undefined}
      onChange={({ currentTarget }) => {
        const number = readNumber(currentTarget.value) ?? fallback;
        remember(currentTarget.value, number === undefined ? number : Number(number));
        onChange(number);
      }}
    />
  );
}

/** Typed as money, and kept in hundredths. */
export function CostInput({ value, onChange, ...input }: Props) {
  return (
    <NumberInput
      {...input}
      value={value === undefined ? value : shiftPoint(value, -2)}
      onChange={(amount) => onChange(amount === undefined ? amount : shiftPoint(amount, 2))}
    />
  );
}
