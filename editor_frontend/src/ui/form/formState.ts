/** What every input of a form needs to know of the whole. Places in a form are JSON Pointers. */
import { createContext, use } from "react";
import type { Json } from "../../api/json";
import type { Fault, Field, ItemField } from "../../api/language";
import { messageAt, valueAtPointer } from "./draft";
import type { FormRules } from "./useFormCheck";

export const FormState = createContext<{ faults: Fault[]; rules?: FormRules }>({ faults: [] });

export interface InputProps<F = ItemField & Partial<Field>> {
  field: F;
  label: string;
  value: Json | undefined;
  onChange: (value: Json) => void;
  at: string;
  /** For a table: the column whose total the next field shows. */
  summedBelow?: Json;
  /** It is that next field. */
  isSum?: boolean;
}

export function useFormState() {
  const { faults, rules } = use(FormState);
  const check = rules?.check;
  return {
    source: rules?.source,
    isStale: !!rules && !rules.isCurrent,
    errorAt: (at: string) => messageAt(faults, at),
    /** As the server read or calculated it. */
    valueAt: (at: string) => valueAtPointer(check?.values, at),
    currencyAt: (field: ItemField, at: string) => field.currency ?? check?.currencies[at],
    isRequired: (field: Partial<Field>, at: string) =>
      field.requiredIf ? !!check?.required.includes(at) : field.required !== false,
    /** Where the server cannot be asked, every field is shown, so that the form can still be filled in. */
    isShown: (field: Field, at: string) =>
      !field.showIf || !rules || !!rules.error || !!check?.shown.includes(at) || messageAt(faults, at) !== undefined,
  };
}
