import { Fieldset, Input, Stack, Title } from "@mantine/core";
import { useState } from "react";
import { isObject, own, type Json, type JsonObject } from "../../api/json";
import type { Fault, Field } from "../../api/language";
import { labelOf } from "../../flow/format";
import { normalPath, statePath } from "../../flow/paths";
import { wholePath } from "../../flow/templates";
import { Caption, Caution } from "../text";
import { isBlank, isEditedAt, isWorkedOut, pointerTo, valueAtPointer } from "./draft";
import { FormState, useFormState, type InputProps } from "./formState";
import classes from "./form.module.css";
import { LeafInput } from "./LeafInput";
import { ListInput } from "./ListInput";
import type { FormRules } from "./useFormCheck";

interface FormProps {
  fields: Field[];
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}

interface Props extends FormProps {
  /** The server's, each shown on the field that its JSON Pointer names. */
  faults?: Fault[];
  /** From `useFormCheck`. */
  rules?: FormRules;
}

/** While typing, what is wrong is pointed out, but not what is merely still empty. */
function liveFaults(rules: FormRules | undefined, typed: JsonObject, fields: Field[]): Fault[] {
  if (!rules?.check) return [];
  const { faults, input } = rules.check;
  return faults.filter(
    ({ at }) => (!isBlank(valueAtPointer(input, at)) || isCalculatedAt(fields, at)) && !isEditedAt(at, input, typed),
  );
}

function isCalculatedAt(fields: Field[], at: string, holder = ""): boolean {
  return fields.some((field) => {
    const { name, items, fields: inner } = field;
    const own = pointerTo(holder, name);
    if (!`${at}/`.startsWith(`${own}/`)) return false;
    const row = items && `${own}/${at.slice(own.length + 1).split("/")[0]}`;
    return isWorkedOut(field) || isCalculatedAt(items?.fields ?? inner ?? [], at, row ?? own);
  });
}

/** The one form: a flow's input, a card's fields, a pretend result. A fault is shown until its field is edited. */
export function FieldsForm({ faults = [], rules, ...form }: Props) {
  const [refused, setRefused] = useState({ fault: faults[0], value: form.value });
  if (refused.fault !== faults[0]) setRefused({ fault: faults[0], value: form.value });
  // Editing one field can mend another, such as a last day that lay before the first.
  const isMended = (at: string) =>
    !!rules?.check &&
    isEditedAt("", refused.value, rules.check.input) &&
    !rules.check.faults.some((fault) => fault.at === at);
  const standing = faults.filter(({ at }) => !isEditedAt(at, refused.value, form.value) && !isMended(at));
  const live = liveFaults(rules, form.value, form.fields);
  const shown = [...standing.filter(({ at }) => !live.some((fault) => fault.at === at)), ...live];
  return (
    <FormState value={{ faults: shown, rules }}>
      <Fields {...form} at="" />
      {rules?.error && (
        <Caution>
          Totals and conditions cannot be shown just now. They apply when the form is sent. {rules.error.message}
        </Caution>
      )}
    </FormState>
  );
}

/** The column of a table that the field after it adds up. That field then stands as the table's total. */
function columnSummed(list: Field | undefined, next: Field | undefined): Json | undefined {
  const { tool, input } = next?.calculate ?? {};
  const path = tool === "list.sum" && typeof input?.list === "string" && wholePath(input.list);
  return list?.items && path && normalPath(path) === statePath(list.name) ? input?.column : undefined;
}

function Fields({ fields, value, onChange, at }: FormProps & { at: string }) {
  const { isShown } = useFormState();
  // A heading stands above the first field of its section that is shown.
  const sectionOf = (field: Field | undefined) =>
    field && fields.slice(0, fields.indexOf(field) + 1).findLast(({ section }) => section);
  const shown = fields.filter((field) => isShown(field, pointerTo(at, field.name)));
  return (
    <Stack gap="md">
      {shown.map((field, index) => (
        <Stack key={field.name} gap="md" data-field={pointerTo(at, field.name)}>
          {sectionOf(field) !== sectionOf(shown[index - 1]) && (
            <Title order={2} fz="md" className={classes.section}>
              {sectionOf(field)?.section}
            </Title>
          )}
          <FieldInput
            field={field}
            label={labelOf(field)}
            value={own(value, field.name)}
            onChange={(next) => onChange({ ...value, [field.name]: next })}
            at={pointerTo(at, field.name)}
            summedBelow={columnSummed(field, shown[index + 1])}
            isSum={columnSummed(shown[index - 1], field) !== undefined}
          />
        </Stack>
      ))}
    </Stack>
  );
}

function FieldInput(props: InputProps) {
  const { field, label, value, onChange, at } = props;
  const { errorAt, isRequired } = useFormState();
  if (field.calculate || (field.type !== "object" && field.type !== "list")) return <LeafInput {...props} />;
  const error = errorAt(at);
  return (
    <Fieldset legend={label} p="sm" miw={0}>
      {field.help && <Caption mb="xs">{field.help}</Caption>}
      {field.type === "list" ? (
        <ListInput {...props} Item={FieldInput} />
      ) : (
        <Fields
          fields={field.fields ?? []}
          value={isObject(value) ? value : {}}
          onChange={(next) => onChange(!isRequired(field, at) && isBlank(next) ? null : next)}
          at={at}
        />
      )}
      {error && <Input.Error mt="xs">{error}</Input.Error>}
    </Fieldset>
  );
}
