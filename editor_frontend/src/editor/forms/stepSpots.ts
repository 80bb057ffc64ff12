import type { Key, Spot, Step } from "../../flow/model";
import { useSetting } from "../settings/setting";

export interface StepProps {
  step: Step;
}

/** `at` names a setting of the step, and `setKeys` changes several at once. */
export function useStep(step: Step) {
  const at = (...keys: Key[]): Spot => ({ step: step.name, keys });
  return { at, setKeys: useSetting(at()).setKeys };
}
