import { ActionIcon, Box, Button, Fieldset, Group, Input, Stack, Text } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { isObject, own, type Json, type JsonObject } from "../../api/json";
import type { Fault, Field, ItemField } from "../../api/language";
import { labelOf } from "../../flow/format";
import { blankValue, isBlank, messageAt, pointerTo } from "./draft";
import { SingleInput } from "./SingleInput";

interface FormProps {
  fields: Field[];
  value: JsonObject;
  onChange: (value: JsonObject) => void;
  /** The server's, each shown on the field that its JSON Pointer names. */
  faults?: Fault[];
  at?: string;
}

/** The one form: a flow's input, a card's fields, a pretend result. */
export function FieldsForm({ fields, value, onChange, faults, at = "" }: FormProps) {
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
      {field.help && (
        <Text size="xs" c="dimmed" mb="xs">
          {field.help}
        </Text>
      )}
      {field.type === "list" ? (
        <ListInput {...{ field, label, value, onChange, faults, at }} />
      ) : (
        <FieldsForm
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
  return (
    <Stack gap="sm">
      {items.map((item, index) => {
        const itemLabel = `${itemField.label || label} ${index + 1}`;
        return (
          <Group key={index} align="flex-start" gap="xs" wrap="nowrap">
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
            <ActionIcon
              variant="subtle"
              color="gray"
              mt={28}
              aria-label={`Remove ${itemLabel}`}
              onClick={() => onChange(items.toSpliced(index, 1))}
            >
              <Trash2 size={16} />
            </ActionIcon>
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
