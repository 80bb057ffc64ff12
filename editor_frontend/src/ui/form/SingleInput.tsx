import { Checkbox, Group, NativeSelect, Radio, Select, Textarea, TextInput } from "@mantine/core";
import { use, type ChangeEvent } from "react";
import { isNumber, type Json, type JsonNumber } from "../../api/json";
import type { ItemField } from "../../api/language";
import { useDirectory } from "../../api/people";
import { asTyped, isDay, moneyAsTyped } from "../../flow/format";
import { Note } from "../text";
import { personOptions } from "../names";
import { FileField, type PickerProps } from "./FileField";
import { VisitorFiles } from "./visitor";

interface Props {
  field: ItemField;
  label: string;
  value: Json;
  onChange: (value: Json) => void;
  error?: string;
}

const KEYBOARDS = {
  email: { inputMode: "email", autoCapitalize: "none", spellCheck: false },
  url: { inputMode: "url", autoCapitalize: "none", spellCheck: false, placeholder: "https://" },
  phone: { inputMode: "tel" },
  iban: { autoCapitalize: "characters", spellCheck: false },
} as const;

/** A field that holds one value. A number stays the text that was typed. */
export function SingleInput({ field, label, value, onChange, error }: Props) {
  const isVisitor = use(VisitorFiles) !== null;
  const required = field.required !== false;
  const frame = { label, description: field.help, error, required };
  const spell = (number: JsonNumber) => (field.currency ? moneyAsTyped(number, field.currency) : asTyped(number));
  const text = isNumber(value) ? spell(value) : typeof value === "string" ? value : "";
  const typed = {
    ...frame,
    value: text,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.currentTarget.value || null),
  };

  switch (field.type) {
    case "number": {
      const currency = field.currency && <Note>{field.currency}</Note>;
      return (
        <TextInput
          {...typed}
          // A phone's keypad for decimals has no minus sign.
          inputMode={Number(field.min ?? 0) < 0 ? "text" : "decimal"}
          autoComplete="off"
          rightSection={currency}
          rightSectionWidth={currency ? 52 : undefined}
        />
      );
    }
    case "date":
      // The browser's picker would hide a default that has a time of day.
      return <TextInput {...typed} type={!text || isDay(text) ? "date" : "text"} max="9999-12-31" />;
    case "choice":
      if (field.several) {
        const chosen =
          field.options?.filter((option) => (Array.isArray(value) ? value : [value]).includes(option)) ?? [];
        return (
          <Checkbox.Group {...frame} value={chosen} onChange={(next) => onChange(next.length ? next : null)}>
            <Group mt={6} mb={error ? 6 : 0}>
              {field.options?.map((option) => (
                <Checkbox key={option} value={option} label={option} />
              ))}
            </Group>
          </Checkbox.Group>
        );
      }
      return (
        <NativeSelect {...typed} data={[{ value: "", label: "Choose…" }, ...new Set(field.options?.filter(Boolean))]} />
      );
    case "boolean":
      return (
        <Radio.Group
          {...frame}
          value={value === null ? "" : value ? "yes" : "no"}
          onChange={(next) => onChange(next ? next === "yes" : null)}
        >
          <Group mt={6} mb={error ? 6 : 0}>
            <Radio value="yes" label="Yes" />
            <Radio value="no" label="No" />
            {!required && <Radio value="" label="No answer" />}
          </Group>
        </Radio.Group>
      );
    case "person":
      if (isVisitor) return <TextInput {...typed} placeholder="Their email address" autoComplete="off" />;
      return <PersonSelect {...frame} value={text || null} onChange={onChange} />;
    case "file":
      return <FileField {...frame} value={text || null} onChange={onChange} />;
    default:
      if (field.format && field.format !== "long") return <TextInput {...typed} {...KEYBOARDS[field.format]} />;
      return <Textarea {...typed} minRows={field.format ? 4 : 1} maxRows={field.format ? 24 : 12} />;
  }
}

export function PersonSelect(props: PickerProps) {
  const people = useDirectory().data?.people ?? [];
  return (
    <Select
      {...props}
      data={personOptions(props.value ? [...people, props.value] : people)}
      placeholder="Choose a person"
      searchable
      limit={100}
      allowDeselect={!props.required}
      nothingFoundMessage="Nobody has that name"
    />
  );
}
