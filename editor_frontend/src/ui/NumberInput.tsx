import { TextInput, type TextInputProps } from "@mantine/core";
import { useEffect, useEffectEvent, useRef } from "react";
import type { JsonNumber } from "../api/json";
import { asTyped } from "../flow/format";
import { readMoney, readNumber, shiftPoint } from "../flow/numbers";
import { notifyRefusal } from "./notify";
import { Caption } from "./text";
import { useRefusal } from "./unreadable";
import { useTypedText } from "./useTypedText";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value: JsonNumber | undefined;
  /** Gets undefined for an empty field. What is no number leaves the value as it was before the typing began. */
  onChange: (value: JsonNumber | undefined) => void;
  /** What is stored in place of undefined, where there must be a number. */
  fallback?: JsonNumber;
  unit?: string;
  read?: (typed: string) => JsonNumber | undefined;
}

export function NumberInput({ value, onChange, unit, error, fallback, read = readNumber, ...input }: Props) {
  const { text, remember } = useTypedText(
    value === undefined ? value : Number(value),
    value === undefined ? "" : asTyped(value),
  );
  const isUnreadable =
    text.trim() !== "" && text !== (value === undefined ? "" : asTyped(value)) && read(text) === undefined;
  const refusal = isUnreadable ? `Write a number such as ${asTyped(1200.5)}` : undefined;
  const ref = useRefusal(refusal);
  const beforeTyping = useRef(value);
  const warnIfUnreadable = useEffectEvent(() => {
    if (isUnreadable) notifyRefusal(`“${text}” is not a number, so that setting stays as it was.`);
  });
  useEffect(() => () => warnIfUnreadable(), []);
  return (
    <TextInput
      {...input}
      ref={ref}
      inputMode="decimal"
      autoComplete="off"
      value={text}
      error={refusal ?? error}
      rightSection={unit && <Caption>{unit}</Caption>}
      rightSectionWidth={unit ? 44 : undefined}
      onFocus={() => (beforeTyping.current = value)}
      onChange={({ currentTarget }) => {
        const number = currentTarget.value.trim() ? (read(currentTarget.value) ?? beforeTyping.current) : fallback;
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
      read={readMoney}
      value={value === undefined ? value : shiftPoint(value, -2)}
      onChange={(amount) => onChange(amount === undefined ? amount : shiftPoint(amount, 2))}
    />
  );
}
