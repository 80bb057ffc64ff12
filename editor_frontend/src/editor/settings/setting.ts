import { type Spot, spotId } from "../../flow/model";
import { read } from "../../flow/places";
import { startsWith } from "../../flow/tree";
import { useEditor } from "../context";

export interface SettingProps {
  spot: Spot;
  label: string;
  description?: string;
}

/** Marks the element that holds a setting, so that a problem can lead to it. */
export const marking = (spot: Spot) => ({ "data-at": spot.keys.join("/") });

/** `setKeys` changes several keys of the object at the spot together. */
export function useSetting<T>(spot: Spot) {
  const { flow, apply, problems } = useEditor();
  const holder = { step: spot.step, keys: spot.keys.slice(0, -1) };
  const here = problems.filter(
    (problem) => problem.spot.step === spot.step && startsWith(problem.spot.keys, spot.keys),
  );
  const words = (found: typeof here) => [...new Set(found.map((problem) => problem.message))].join(" ") || undefined;
  const change = (value: T | undefined, group?: string) =>
    apply([{ type: "set", spot: holder, values: { [spot.keys.at(-1) ?? ""]: value } }], group);
  return {
    value: read(flow, spot) as T | undefined,
    error: words(here),
    /** The props that tie an input to the spot and show its problems. */
    marks: { ...marking(spot), error: words(here) },
    /** Leaves out the problems of its parts, which show them themselves. */
    ownError: words(here.filter((problem) => problem.spot.keys.length === spot.keys.length)),
    set: (value: T | undefined) => change(value),
    /** As `set`, but undone together with the keystrokes before it. */
    type: (value: T | undefined) => change(value, spotId(spot)),
    setKeys: (values: Record<string, unknown>) => apply([{ type: "set", spot, values }]),
  };
}
