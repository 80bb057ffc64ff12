import type { Field } from "../../flow/model";
import { parsePath, statePath } from "../../flow/paths";
import { ownersOf } from "../../flow/places";
import { type Choice, Choose } from "../../ui/Choose";
import type { ValueType } from "../checking";
import { useEditor } from "../context";
import { schemaOfField } from "../settings/dataSchemas";
import { DataSetting } from "../settings/DataSetting";
import { useSetting } from "../settings/setting";
import { offersAt, typeAt } from "../values/offers";
import { type StepProps, useStep } from "./stepSpots";

const fieldOf = ({ type, options, items, fields }: ValueType): Field => ({
  type: type === "any" ? undefined : type,
  options: options ?? undefined,
  items: items ? fieldOf(items) : undefined,
  fields: fields?.map(({ name, label, optional, type: inner }) => ({
    ...fieldOf(inner),
    name,
    label: label ?? undefined,
    required: !optional,
  })),
});

/** The settings of "Change a value": which value, and a new one of its type. */
export function ChangeValue({ step }: StepProps) {
  const editor = useEditor();
  const { at, setKeys } = useStep(step);
  const choices = offersAt(editor, at()).flatMap(({ path, label }): Choice<string | undefined>[] => {
    const { keys = [], inRun = false } = parsePath(path) ?? {};
    return keys.length === 1 && !inRun ? [[keys[0], label]] : [];
  });
  const type = typeAt(editor, at(), statePath(step.assignTo ?? ""));
  const isForOneItem = ownersOf(editor.flow, step.name).some((owner) => owner.kind === "map");
  return (
    <>
      <Choose
        {...useSetting(at("assignTo")).marks}
        label="Value to change"
        description={isForOneItem ? "Inside a For each, the change holds for this item alone." : undefined}
        value={step.assignTo}
        choices={choices}
        onChange={(assignTo) => setKeys({ assignTo, input: {} })}
      />
      {step.assignTo !== undefined && (
        <DataSetting
          key={step.assignTo}
          spot={at("input", "value")}
          label="New value"
          schema={type.type === "any" ? undefined : schemaOfField(fieldOf(type))}
        />
      )}
    </>
  );
}
