import { Box, Button, Fieldset, Group, Input, Stack } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isObject, own, type Json, type JsonObject } from "../../api/json";
import type { Fault, Field, ItemField } from "../../api/language";
import { labelOf } from "../../flow/format";
import { RemoveButton } from "../buttons";
import { Caption } from "../text";
import { blankValue, isBlank, isEditedAt, messageAt, pointerTo } from "./draft";
import { SingleInput } from "./SingleInput";

interface FormProps {
  fields: Field[];
  value: JsonObject;
  onChange: (value: JsonObject) => void;
  /** The server's, each shown on the field that its JSON Pointer names. */
  faults?: Fault[];
}

/** The one form: a flow's input, a card's fields, a pretend result. A fault is shown until its field is edited. */
export function FieldsForm({ faults = [], ...form }: FormProps) {
  const [refused, setRefused] = useState({ fault: faults[0], value: form.value });
  if (refused.fault !== faults[0]) setRefused({ fault: faults[0], value: form.value });
  return <Fields {...form} faults={faults.filter(({ at }) => !isEditedAt(at, refused.value, form.value))} at="" />;
}

function Fields({ fields, value, onChange, faults, at }: FormProps & { at: string }) {
  return (
    <Stack gap="md">
      {fields.map((field) => (
        <FieldInput
          key={field.name}
          field={field}
          label={labelOf(field)}
          value={own(value, field.name)}
          onChange={(next) => onChange({ ...value, [field.name]: next })}
          faults={faults}
          at={pointerTo(at, field.name)}
        />
      ))}
    </Stack>
  );
}

interface InputProps {
  field: ItemField;
  label: string;
  value: Json | undefined;
  onChange: (value: Json) => void;
  faults?: Fault[];
  at?: string;
}

function FieldInput({ field, label, value, onChange, faults = [], at = "" }: InputProps) {
  const error = messageAt(faults, at);
  if (field.type !== "object" && field.type !== "list") {
    return <SingleInput field={field} label={label} value={value ?? null} onChange={onChange} error={error} />;
  }
  return (
    <Fieldset legend={label} p="sm" miw={0}>
      {field.help && <Caption mb="xs">{field.help}</Caption>}
      {field.type === "list" ? (
        <ListInput {...{ field, label, value, onChange, faults, at }} />
      ) : (
        <Fields
          fields={field.fields ?? []}
          value={isObject(value) ? value : {}}
          onChange={(next) => onChange(field.required === false && isBlank(next) ? null : next)}
          faults={faults}
          at={at}
        />
      )}
      {error && <Input.Error mt="xs">{error}</Input.Error>}
    </Fieldset>
  );
}

function ListInput({ field, label, value, onChange, faults, at = "" }: InputProps): ReactNode {
  const items = Array.isArray(value) ? value : [];
  const itemField = field.items ?? { type: "text" };
  // A row keeps its key when one above it is removed, so that an upload stays with its own row.
  const [keptKeys, setKeys] = useState<number[]>([]);
  const firstNewKey = (keptKeys.at(-1) ?? -1) + 1;
  const keys = items.map((_, index) => keptKeys[index] ?? firstNewKey + index - keptKeys.length);
  const remove = (index: number) => {
    setKeys(keys.toSpliced(index, 1));
    onChange(items.toSpliced(index, 1));
  };
  return (
    <Stack gap="sm">
      {items.map((item, index) => {
        const itemLabel = `${itemField.label || label} ${index + 1}`;
        return (
          <Group key={keys[index]} align="flex-start" gap="xs" wrap="nowrap">
            <Box flex={1} miw={0}>
              <FieldInput
                field={itemField}
                label={itemLabel}
                value={item}
                onChange={(next) => onChange(items.with(index, next))}
                faults={faults}
                at={pointerTo(at, index)}
              />
            </Box>
            <RemoveButton label={itemLabel} onClick={() => remove(index)} />
          </Group>
        );
      })}
      <Button
        variant="light"
        size="xs"
        mr="auto"
        leftSection={<Plus size={14} />}
        onClick={() => onChange([...items, blankValue(itemField)])}
      >
        {itemField.label ? `Add ${itemField.label.toLowerCase()}` : `Add to ${label}`}
      </Button>
    </Stack>
  );
}
