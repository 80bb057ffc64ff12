import { type Key, KIND_TITLES, type Spot, type Step } from "../../flow/model";
import { useSetting } from "../settings/setting";

export interface StepProps {
  step: Step;
}

/** `at` names a setting of the step, and `setKeys` changes several at once. */
export function useStep(step: Step) {
  const at = (...keys: Key[]): Spot => ({ step: step.name, keys });
  return { at, setKeys: useSetting(at()).setKeys };
}

/** Until its author names it, a step is called after what it runs. */
export const titled = (step: Step, title: string | undefined, earlier: string | undefined) =>
  step.label === earlier || step.label?.startsWith(KIND_TITLES[step.kind]) ? { label: title } : {};
