// What the rule of a form's field can read inside its form.
import { CHOICE, fieldsAlong, ruleAt } from "../../flow/formScope";
import { fieldTitle } from "../../flow/labels";
import type { Field, Flow, Spot } from "../../flow/model";
import { statePath } from "../../flow/paths";
import { findStep } from "../../flow/places";
import type { ValueType } from "../checking";

export interface FormValue {
  name: string;
  label: string;
  type: ValueType;
  field?: Field;
  /** A calculation reads only what comes before it. */
  isOffered: boolean;
}

function typeOf({ type, options, currency, several, fromTable, items, fields }: Field): ValueType {
  const own: ValueType = {
    type: fromTable ? "text" : (type ?? "any"),
    options,
    currency,
    items: items && typeOf(items),
    fields: fields?.map((field) => ({ name: field.name ?? "", optional: false, type: typeOf(field) })),
  };
  return several ? { type: "list", items: own } : own;
}

function chosenAnswer(flow: Flow, spot: Spot): FormValue[] {
  const { options, form, optionsFrom } = findStep(flow, spot.step) ?? {};
  if ((options ?? form ?? optionsFrom) === undefined) return [];
  const type: ValueType = options ? { type: "choice", options } : { type: form ? "boolean" : "any" };
  return [{ name: CHOICE, label: "The chosen answer", type, isOffered: true }];
}

/** Nearest first. Undefined where the spot is in no rule. */
export function formValuesAt(flow: Flow, spot: Spot): FormValue[] | undefined {
  const rule = ruleAt(flow, spot);
  if (!rule) return undefined;
  const fields = rule.levels.toReversed().flatMap(({ fields, current }) =>
    fields
      .filter((field) => field !== current && fieldsAlong(statePath(field.name ?? ""), rule.levels)?.[0] === field)
      .map((field) => ({
        name: field.name ?? "",
        label: fieldTitle(field),
        type: typeOf(field),
        field,
        isOffered: rule.keys.at(-1) !== "calculate" || fields.indexOf(field) < fields.indexOf(current),
      })),
  );
  return [...chosenAnswer(flow, spot), ...fields];
}
