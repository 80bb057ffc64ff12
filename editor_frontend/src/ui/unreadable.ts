// No form is saved while one of its fields shows text that is not what would be saved.
import { useEffect, useRef } from "react";
import { notifyRefusal } from "./notify";

/** A ref for an input. While there is a `refusal`, the browser and `confirmReadable` stop its form. */
export function useRefusal(refusal: string | undefined) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.setCustomValidity(refusal ?? ""), [refusal]);
  return input;
}

/** False if a field is refused, or holds half a date. The cursor is then put in it. */
export function confirmReadable(form: ParentNode | null = document): boolean {
  const inputs = [...(form?.querySelectorAll("input") ?? [])];
  const unreadable = inputs.find(({ validity }) => validity.customError || validity.badInput);
  if (!unreadable) return true;
  const label = unreadable.labels?.[0]?.textContent.replace(/\s*\*$/, "") ?? unreadable.ariaLabel;
  notifyRefusal(`${label ? `“${label}”` : "A field"} cannot be read. Correct it or empty it first.`);
  unreadable.focus();
  return false;
}
