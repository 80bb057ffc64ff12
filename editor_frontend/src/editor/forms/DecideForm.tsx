import { Group } from "@mantine/core";
import { Trash2 } from "lucide-react";
import { conditionKeys, isBlank } from "../../flow/conditions";
import type { Case } from "../../flow/model";
import { Subheading } from "../../ui/text";
import { useEditor } from "../context";
import { ConditionSetting } from "../settings/ConditionSetting";
import { AddButton, MoveButtons, RowButton } from "../../ui/buttons";
import { Fold } from "../settings/Frame";
import { TemplateSetting } from "../settings/picked";
import classes from "../settings/settings.module.css";
import { TextSetting } from "../settings/simple";
import { TargetSetting } from "../settings/TargetSetting";
import { AgentSetting } from "./agentForms";
import { type StepProps, useStep } from "./stepSpots";

export function DecideForm({ step }: StepProps) {
  const { apply, goTo } = useEditor();
  const { at, setKeys } = useStep(step);
  const cases = step.cases ?? [];
  const swap = (a: number, b: number) => setKeys({ cases: cases.with(a, cases[b] as Case).with(b, cases[a] as Case) });
  const addCase = () => {
    apply([{ type: "add-case", step: step.name }]);
    goTo(at("cases", cases.length));
  };
  return (
    <>
      {cases.map((branchCase, index) => (
        <div key={index} className={classes.card} role="group" aria-label={`Case ${index + 1}`}>
          <Group gap={0}>
            <Subheading flex={1}>{index ? "Or else, if" : "If"}</Subheading>
            {cases.length > 1 && (
              <>
                <MoveButtons
                  up="Try this case earlier"
                  down="Try this case later"
                  index={index}
                  count={cases.length}
                  onSwap={(other) => swap(index, other)}
                />
                <RowButton
                  icon={Trash2}
                  label="Remove this case"
                  onClick={() => setKeys({ cases: cases.toSpliced(index, 1) })}
                />
              </>
            )}
          </Group>
          <ConditionSetting spot={at("cases", index)} />
          <TargetSetting link={at("cases", index, "next")} label="Go to" />
          <Fold title="More" spot={at("cases", index)} keys={["when"]}>
            <TextSetting spot={at("cases", index, "label")} label="Label on the diagram" />
            <TemplateSetting
              spot={at("cases", index, "when")}
              label="A yes-or-no question for an AI agent"
              description="Asked if the condition holds, or if there is none."
            />
            {branchCase.when !== undefined && !isBlank(branchCase) && (
              <RowButton
                label="Use only the question"
                onClick={() => apply([{ type: "set", spot: at("cases", index), values: conditionKeys({}) }])}
              />
            )}
          </Fold>
        </div>
      ))}
      <AddButton onClick={addCase}>Add another case</AddButton>
      {(step.agentId !== undefined || cases.some((branchCase) => branchCase.when !== undefined)) && (
        <AgentSetting step={step} label="The agent that answers" />
      )}
      <TargetSetting link={at("otherwise")} label="Otherwise go to" />
    </>
  );
}
