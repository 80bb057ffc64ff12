import { Checkbox, Group, TagsInput } from "@mantine/core";
import { type Answer, answerLabel, answersOf } from "../../flow/questions";
import { marking, useSetting } from "../settings/setting";
import { type StepProps, useStep } from "./stepSpots";

const LABEL = "Answers that count as an approval";
const ABOUT = "For approval rules and Safeguards.";

export function ApprovesSetting({ step }: StepProps) {
  const spot = useStep(step).at("approves");
  const answers = answersOf(step);
  const { value: approving = answers.slice(0, 1), set, error } = useSetting<Answer[]>(spot);
  const shared = { ...marking(spot), label: LABEL, description: ABOUT, error };
  if (step.optionsFrom !== undefined) {
    const store = (typed: string[]) => set(typed.length ? typed : undefined);
    return <TagsInput {...shared} placeholder="None" splitChars={[]} value={approving.map(String)} onChange={store} />;
  }
  // An answer that was removed stays listed, so that it can be unticked.
  const listed = [...new Set([...answers, ...approving])];
  const pick = (ticked: string[]) => {
    const picked = listed.filter((answer) => ticked.includes(String(answer)));
    set(picked.length === 1 && picked[0] === answers[0] ? undefined : picked);
  };
  return (
    <Checkbox.Group {...shared} value={approving.map(String)} onChange={pick}>
      <Group mt={6}>
        {listed.map((answer) => (
          <Checkbox key={String(answer)} value={String(answer)} label={answerLabel(answer)} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}
