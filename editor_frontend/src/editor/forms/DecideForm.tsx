import { Group, Text } from "@mantine/core";
import { ArrowDown, ArrowUp, Trash2 } from "lucide-react";
import { conditionKeys, isBlank } from "../../flow/conditions";
import type { Case } from "../../flow/model";
import { useEditor } from "../context";
import { ConditionSetting } from "../settings/ConditionSetting";
import { AddButton, RowButton } from "../../ui/RowButtons";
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
            <Text size="sm" fw={600} flex={1}>
              {index ? "Or else, if" : "If"}
            </Text>
            {cases.length > 1 && (
              <>
                <RowButton
                  icon={ArrowUp}
                  label="Try this case earlier"
                  disabled={index === 0}
                  onClick={() => swap(index, index - 1)}
                />
                <RowButton
                  icon={ArrowDown}
                  label="Try this case later"
                  disabled={index === cases.length - 1}
                  onClick={() => swap(index, index + 1)}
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
