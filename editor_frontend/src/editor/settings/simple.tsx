// Settings that hold one plain value.
import { Checkbox, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import type { JsonNumber } from "../../api/json";
import { applyEdit } from "../../flow/edits";
import { type Flow, type Spot, spotId } from "../../flow/model";
import { renameRefusal } from "../../flow/renaming";
import { same } from "../../flow/tree";
import { type Choice, Choose } from "../../ui/Choose";
import { useRefusal } from "../../ui/unreadable";
import { useEditor } from "../context";
import { Frame, Row } from "./Frame";
import { NumberInput } from "../../ui/NumberInput";
import { type SettingProps, marking, useSetting } from "./setting";

export function TextSetting({ spot, isLong, ...input }: SettingProps & { placeholder?: string; isLong?: boolean }) {
  const { value = "", type, marks } = useSetting<string>(spot);
  const onChange = (event: { currentTarget: { value: string } }) => type(event.currentTarget.value || undefined);
  const props = { ...input, ...marks, value, onChange };
  return isLong ? <Textarea {...props} minRows={2} /> : <TextInput {...props} />;
}

export function NumberSetting({ spot, ...input }: SettingProps & { placeholder?: string }) {
  const { value, type, error } = useSetting<JsonNumber>(spot);
  return <NumberInput {...input} {...marking(spot)} value={value} error={error} onChange={type} />;
}

export function FlagSetting({ spot, byDefault = false, ...input }: SettingProps & { byDefault?: boolean }) {
  const { value = byDefault, set, marks } = useSetting<boolean>(spot);
  return (
    <Checkbox {...input} {...marks} checked={value} onChange={() => set(value === byDefault ? !value : undefined)} />
  );
}

export function ChoiceSetting<T>({ spot, ...input }: SettingProps & { choices: readonly Choice<T | undefined>[] }) {
  const { value, set, error } = useSetting<T>(spot);
  return <Choose {...input} {...marking(spot)} value={value} error={error} onChange={set} />;
}

interface NameProps {
  spot: Spot;
  flex?: number;
  label?: string;
  "aria-label"?: string;
  description?: string;
  placeholder?: string;
}

/**
 * A name that other parts of the flow refer to. They follow it. Each keystroke renames from the flow as it
 * was before the first, so a name that is only passed on the way ("a", then "an") drags nothing along.
 */
export function NameSetting({ spot, ...input }: NameProps) {
  const { flow, apply } = useEditor();
  const { value = "", error } = useSetting<string>(spot);
  const [typed, setTyped] = useState<{ text: string; before: Flow; after: Flow }>();
  const current = same(typed?.after, flow) ? typed : undefined;
  const before = current?.before ?? flow;
  const refusal = current && renameRefusal(before, spot, current.text.trim());
  const ref = useRefusal(refusal);
  return (
    <TextInput
      {...input}
      {...marking(spot)}
      miw={0}
      value={current?.text ?? value}
      ref={ref}
      error={refusal ?? error}
      onBlur={() => setTyped(undefined)}
      onChange={({ currentTarget: { value: text } }) => {
        const renamed = applyEdit(before, { type: "rename", spot, to: text.trim() });
        setTyped({ text, before, after: renamed });
        apply([{ type: "replace", flow: renamed }], spotId(spot));
      }}
    />
  );
}

const UNITS: Choice<number>[] = [
  [86_400_000, "days"],
  [3_600_000, "hours"],
  [60_000, "minutes"],
  [1_000, "seconds"],
];

export function DurationSetting({
  spot,
  label,
  description,
  placeholder,
  unit: usual = "days",
}: SettingProps & { placeholder?: string; unit?: string }) {
  const { value, type, error } = useSetting<JsonNumber>(spot);
  const ms = value === undefined ? undefined : Number(value);
  const [unit, setUnit] = useState(
    () => (UNITS.find(([size, name]) => (ms ? ms % size === 0 : name === usual)) ?? [1_000])[0],
  );
  const store = (count: number | undefined, size: number) =>
    type(count === undefined ? undefined : Math.round(count * size));
  const count = ms === undefined ? undefined : ms / unit;
  return (
    <Frame {...{ spot, label, description, error }}>
      <Row>
        <NumberInput
          aria-label={label}
          flex={1}
          placeholder={placeholder}
          value={count}
          onChange={(typed) => store(typed === undefined ? typed : Number(typed), unit)}
        />
        <Choose
          aria-label={`Unit of ${label}`}
          value={unit}
          choices={UNITS}
          onChange={(size) => {
            setUnit(size);
            store(count, size);
          }}
        />
      </Row>
    </Frame>
  );
}
