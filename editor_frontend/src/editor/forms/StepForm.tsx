import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ComponentType } from "react";
import type { Edit } from "../../flow/edits";
import { titleIn } from "../../flow/labels";
import { CHANGE_VALUE, type Kind, type OnFailure, spotId } from "../../flow/model";
import { outcomeFrom } from "../../flow/names";
import { findStep } from "../../flow/places";
import { routerOf } from "../../flow/questions";
import { renameRefusal } from "../../flow/renaming";
import { exitsOf } from "../../flow/summaries";
import { useEditor } from "../context";
import { ConditionSetting } from "../settings/ConditionSetting";
import { AddButton, RowButton } from "../../ui/buttons";
import { Fold, Row } from "../settings/Frame";
import { PathsSetting } from "../settings/picked";
import { marking, useSetting } from "../settings/setting";
import { type Choice, Choose } from "../../ui/Choose";
import { DurationSetting, NumberSetting, TextSetting } from "../settings/simple";
import { TargetSetting } from "../settings/TargetSetting";
import { AgentForm, TeamForm } from "./agentForms";
import { OtherFlowForm, ToolForm } from "./callForms";
import { FinishForm, ForEachForm, RepeatForm, SideBySideForm, WaitForm } from "./controlForms";
import { DecideForm } from "./DecideForm";
import { KeptAs } from "./KeptAs";
import { CheckpointForm } from "./CheckpointForm";
import { type StepProps, useStep } from "./stepSpots";

const FORMS: Record<Kind, ComponentType<StepProps>> = {
  checkpoint: CheckpointForm,
  branch: DecideForm,
  tool: ToolForm,
  agent: AgentForm,
  team: TeamForm,
  wait: WaitForm,
  subflow: OtherFlowForm,
  loop: RepeatForm,
  map: ForEachForm,
  parallel: SideBySideForm,
  done: FinishForm,
};

const ACTIONS: Choice<OnFailure["action"]>[] = [
  ["fail", "Stop, and fail"],
  ["retry", "Try again"],
  ["skip", "Carry on without it"],
  ["escalate", "Stop, and tell the flow’s owner"],
];

function FailureRules({ step }: StepProps) {
  const { flow, apply } = useEditor();
  const { at, setKeys } = useStep(step);
  const { ownError } = useSetting(at("onFailure"));
  const { action = "fail", next, assignTo } = step.onFailure ?? {};
  const route = at("onFailure", "next");
  const choose = (chosen: OnFailure["action"]) => {
    const goesOn = chosen === "retry" || chosen === "skip";
    const kept = { ...(next !== undefined && { next }), ...(assignTo !== undefined && { assignTo }) };
    setKeys({ onFailure: chosen === "fail" ? undefined : { action: chosen, ...(goesOn && kept) } });
    // Carrying on without an answer must not count as one.
    if (chosen === "skip" && next === undefined && step.kind === "checkpoint") apply([{ type: "link", link: route }]);
  };
  return (
    <Fold
      holds={["onFailure"]}
      title="If this step fails"
      spot={at()}
      keys={step.kind === "checkpoint" ? [] : ["onFailure"]}
    >
      <Choose
        {...marking(at("onFailure"))}
        label="What happens"
        error={ownError}
        value={action}
        choices={ACTIONS}
        onChange={choose}
      />
      {action === "retry" && (
        <NumberSetting spot={at("onFailure", "maxAttempts")} label="Attempts in all" placeholder="3" />
      )}
      {action === "retry" && (
        <DurationSetting
          spot={at("onFailure", "backoffMs")}
          label="Pause before trying again"
          description="It doubles each time."
          placeholder="None"
          unit="seconds"
        />
      )}
      {(action === "retry" || action === "skip") && (
        <>
          {next === undefined ? (
            <AddButton onClick={() => apply([{ type: "link", link: route }])}>Give the failure its own exit</AddButton>
          ) : (
            <Row>
              <div style={{ flex: 1 }}>
                <TargetSetting link={route} label="Then go to" />
              </div>
              {!routerOf(flow, step) && (
                <RowButton
                  label="Remove the failure’s exit"
                  onClick={() => apply([{ type: "set", spot: at("onFailure"), values: { next: undefined } }])}
                />
              )}
            </Row>
          )}
          <KeptAs spot={at("onFailure", "assignTo")} label="Keep what went wrong for later steps" usualKey="error" />
        </>
      )}
    </Fold>
  );
}

/** Applied when the cursor leaves, because the whole editor knows a step by this name. */
function RecordName({ step }: StepProps) {
  const { flow, apply, select } = useEditor();
  const [text, setText] = useInputState(step.name);
  const spot = { step: step.name, keys: ["name"] };
  const to = text.trim();
  const refusal = renameRefusal(flow, spot, to);
  const rename = () => {
    if (refusal || to === step.name) return setText(step.name);
    apply([{ type: "rename", spot, to }]);
    select([to]);
  };
  return (
    <TextInput
      {...marking(spot)}
      label="Name of the step in run records"
      description="Past runs and other systems know the step by this."
      value={text}
      error={refusal}
      onChange={setText}
      onBlur={rename}
      onKeyDown={(event) => event.key === "Enter" && rename()}
    />
  );
}

function Title({ step }: StepProps) {
  const { flow, saved, apply } = useEditor();
  const { at } = useStep(step);
  const retitle = (label: string) => {
    // Other flows and systems may rely on an outcome that has been saved.
    const follows =
      step.kind === "done" &&
      findStep(saved, step.name)?.outcome === undefined &&
      (step.outcome ?? "") === outcomeFrom(step.label ?? "");
    const edit: Edit = {
      type: "set",
      spot: at(),
      values: { label: label || undefined, ...(follows && { outcome: outcomeFrom(label) || undefined }) },
    };
    apply([edit], spotId(at("label")));
  };
  return (
    <TextInput
      {...marking(at("label"))}
      label="Step name"
      placeholder={titleIn(flow, step)}
      value={step.label ?? ""}
      onChange={(event) => retitle(event.currentTarget.value)}
    />
  );
}

export function StepForm({ step }: StepProps) {
  const { flow, tools } = useEditor();
  const { at } = useStep(step);
  const Form = FORMS[step.kind];
  const works = step.kind !== "branch" && step.kind !== "done";
  const exits = works ? exitsOf(flow, step, tools) : [];
  return (
    <>
      <Title step={step} />
      <Form step={step} />
      {exits.length > 0 && (
        <Fold title="What comes next" spot={at()} holds={["next"]}>
          {exits.map(({ link, label }) => (
            <TargetSetting key={spotId(link)} link={link} label={label ? `${label}: go to` : "Go to"} />
          ))}
        </Fold>
      )}
      {(step.kind !== "done" || step.onFailure) && <FailureRules step={step} />}
      <Fold holds={["assignTo", "name"]} title="More settings" spot={at()} keys={["skipIf", "requires", "note"]}>
        <TextSetting spot={at("note")} label="Note for other authors" isLong />
        {works && <ConditionSetting spot={at("skipIf")} label="Skip this step when" addLabel="Skip this step if…" />}
        <PathsSetting
          spot={at("requires")}
          label="Values that must be there"
          description="If one is missing, the step fails and names it."
        />
        {step.kind !== "checkpoint" && step.kind !== "done" && (
          <DurationSetting spot={at("timeoutMs")} label="Time limit" placeholder="Usual" unit="minutes" />
        )}
        {works &&
          step.tool !== CHANGE_VALUE &&
          (routerOf(flow, step) ? (
            <KeptAs spot={at("assignTo")} usualKey="answer" />
          ) : (
            <KeptAs spot={at("assignTo")} label="Later steps can use its result" usualKey="result" />
          ))}
        <RecordName step={step} />
      </Fold>
    </>
  );
}
