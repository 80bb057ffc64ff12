// One field of a kind's form, drawn from its schema.
import {
  Checkbox,
  CloseButton,
  Group,
  Input,
  NativeSelect,
  PasswordInput,
  Stack,
  TagsInput,
  TextInput,
} from "@mantine/core";
import { useState } from "react";
import { type Json, isNumber, isObject } from "../api/json";
import { type Schema, optionLabel } from "../tools/catalog";
import { NumberInput } from "../ui/NumberInput";
import { AddButton } from "../ui/buttons";

interface Props {
  field: Schema;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
  error?: string;
  required?: boolean;
  isSecret?: boolean;
  /** Stands in for the field's own description. */
  note?: string;
}

// Keeps a password manager from putting the admin's own login here.
const SECRET = { autoComplete: "new-password", visibilityToggleButtonProps: { "aria-label": "Show what was typed" } };

export function EntryInput(props: Props) {
  const { field, value, onChange, error, required, isSecret, note } = props;
  const frame = { label: field.title, description: note ?? field.description, error };
  const usual = typeof field.default === "string" || typeof field.default === "number" ? `${field.default}` : "";
  const text = typeof value === "string" ? value : "";
  if (field.enum)
    return (
      <NativeSelect
        {...frame}
        data={[
          ...(usual ? [] : [{ value: "", label: field.enum.length ? "Choose…" : "There is none to choose" }]),
          ...field.enum.map((option) => ({ value: option as string, label: optionLabel(field, option) })),
        ]}
        value={text || usual}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
    );
  switch (field.type ?? "string") {
    case "boolean":
      return (
        <Checkbox
          {...frame}
          checked={(value ?? field.default) === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      );
    case "integer":
    case "number":
      return (
        <NumberInput {...frame} placeholder={usual} value={isNumber(value) ? value : undefined} onChange={onChange} />
      );
    case "array":
      return <TagsInput {...frame} value={(value as string[] | undefined) ?? []} onChange={onChange} />;
    case "object":
      return (
        <Input.Wrapper {...frame} labelElement="div">
          <Pairs {...props} />
        </Input.Wrapper>
      );
  }
  const Box = isSecret ? PasswordInput : TextInput;
  return (
    <Box
      {...frame}
      {...(isSecret ? SECRET : { autoComplete: "off", spellCheck: false, placeholder: usual })}
      required={required}
      withAsterisk={false}
      value={text}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

function Pairs({ field, value, onChange, isSecret }: Props) {
  const [rows, setRows] = useState(() => Object.entries(isObject(value) ? value : {}) as [string, string][]);
  const change = (next: [string, string][]) => {
    setRows(next);
    onChange(Object.fromEntries(next.filter((row) => row.some(Boolean)).map(([name, text]) => [name.trim(), text])));
  };
  const Box = isSecret ? PasswordInput : TextInput;
  return (
    <Stack gap={6} my={5}>
      {rows.map(([name, text], index) => (
        <Group key={index} gap={6} wrap="nowrap">
          <TextInput
            aria-label={`${field.title ?? ""}: name ${index + 1}`}
            placeholder="Name"
            autoComplete="off"
            autoFocus={!name}
            flex={2}
            value={name}
            onChange={(event) => change(rows.with(index, [event.currentTarget.value, text]))}
          />
          <Box
            {...(isSecret && SECRET)}
            aria-label={`${field.title ?? ""}: value ${index + 1}`}
            placeholder="Value"
            flex={3}
            value={text}
            onChange={(event) => change(rows.with(index, [name, event.currentTarget.value]))}
          />
          <CloseButton aria-label={`Remove ${name || "this row"}`} onClick={() => change(rows.toSpliced(index, 1))} />
        </Group>
      ))}
      <AddButton fw={600} aria-label={`Add a row to ${field.title ?? ""}`} onClick={() => change([...rows, ["", ""]])}>
        Add a row
      </AddButton>
    </Stack>
  );
}
