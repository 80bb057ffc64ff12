// Steps that wait, repeat, run side by side or end.
import { Trash2 } from "lucide-react";
import { Note } from "../../ui/text";
import { useEditor } from "../context";
import { ConditionSetting } from "../settings/ConditionSetting";
import { DataSetting } from "../settings/DataSetting";
import { AddButton, RowButton } from "../../ui/buttons";
import { Fold, Frame, Row } from "../settings/Frame";
import { PathSetting, TemplateSetting } from "../settings/picked";
import { Choose } from "../../ui/Choose";
import { DurationSetting, FlagSetting, NameSetting, NumberSetting, TextSetting } from "../settings/simple";
import { TargetSetting } from "../settings/TargetSetting";
import { type StepProps, useStep } from "./stepSpots";

const LEDGER = "Keep a list of AI reviewers’ open remarks";

export function WaitForm({ step }: StepProps) {
  const { at, setKeys } = useStep(step);
  const way = step.forSignal !== undefined ? "forSignal" : step.until !== undefined ? "until" : "forMs";
  return (
    <>
      <Choose
        label="Wait for"
        value={way}
        choices={[
          ["forMs", "A length of time"],
          ["until", "A date"],
          ["forSignal", "A signal from another system"],
        ]}
        onChange={(key) =>
          setKeys({
            forMs: undefined,
            until: undefined,
            forSignal: undefined,
            [key]: { forMs: 86_400_000, until: "", forSignal: "ready" }[key],
          })
        }
      />
      {way === "forMs" && <DurationSetting spot={at("forMs")} label="How long" />}
      {way === "until" && <PathSetting spot={at("until")} label="The date" accepts={["date", "text"]} />}
      {way === "forSignal" && <TemplateSetting spot={at("forSignal")} label="Name of the signal" keepsEmpty />}
    </>
  );
}

export function RepeatForm({ step }: StepProps) {
  const { at } = useStep(step);
  return (
    <>
      <Note>Add the steps to repeat inside it on the diagram. After each round, this is checked.</Note>
      <ConditionSetting spot={at("until")} label="Stop when" />
      <NumberSetting
        spot={at("max")}
        label="Most rounds"
        description="If the goal is not reached by then, the step fails."
      />
      <Fold title="More about repeating" spot={at()} keys={["giveUp", "ledger"]}>
        <ConditionSetting spot={at("giveUp")} label="Give up when" addLabel="Give up early if…" />
        <FlagSetting spot={at("ledger")} label={LEDGER} />
        <TargetSetting link={at("start")} label="Each round begins with" />
      </Fold>
    </>
  );
}

export function ForEachForm({ step }: StepProps) {
  const { at, setKeys } = useStep(step);
  const isFixed = Array.isArray(step.over);
  return (
    <>
      {isFixed ? (
        <DataSetting spot={at("over")} label="The list" schema={{ type: "array" }} isFixed />
      ) : (
        <PathSetting spot={at("over")} label="The list" accepts={["list"]} />
      )}
      <NameSetting spot={at("as")} label="What one item is called" placeholder="item" />
      <NumberSetting spot={at("concurrency")} label="How many at a time" placeholder="1" />
      <Fold title="More about the list" spot={at()} keys={["max", "failFast", "ledger"]}>
        <Choose
          label="The list is"
          value={isFixed}
          choices={[
            [false, "A value of the flow"],
            [true, "Written here"],
          ]}
          onChange={(fixed) => setKeys({ over: fixed ? [] : undefined })}
        />
        <NumberSetting
          spot={at("max")}
          label="Most items"
          description="A longer list is refused before any item starts."
          placeholder="1000"
        />
        <FlagSetting spot={at("failFast")} label="Stop the other items when one fails" />
        <FlagSetting spot={at("ledger")} label={LEDGER} />
        <TargetSetting link={at("start")} label="Each item begins with" />
      </Fold>
    </>
  );
}

export function SideBySideForm({ step }: StepProps) {
  const { apply, goTo } = useEditor();
  const { at, setKeys } = useStep(step);
  const branches = step.branches ?? [];
  const add = () => {
    apply([{ type: "add-path", step: step.name }]);
    goTo(at("branches", branches.length, "name"));
  };
  return (
    <>
      <Frame
        spot={at("branches")}
        label="Paths"
        description="All start together. The flow goes on when every one has ended."
      >
        {branches.map((branch, index) => (
          <Row key={index}>
            <NameSetting flex={1} spot={at("branches", index, "name")} aria-label={`Name of path ${index + 1}`} />
            <RowButton
              icon={Trash2}
              label={`Remove ${branch.name} and its steps`}
              disabled={branches.length === 1}
              onClick={() => setKeys({ branches: branches.toSpliced(index, 1) })}
            />
          </Row>
        ))}
        <AddButton onClick={add}>Add another path</AddButton>
      </Frame>
      <FlagSetting spot={at("failFast")} label="Stop the other paths when one fails" />
    </>
  );
}

export function FinishForm({ step }: StepProps) {
  const { at } = useStep(step);
  return (
    <>
      <TextSetting
        spot={at("outcome")}
        label="Outcome"
        description="A word or two, shown in the list of runs."
        placeholder="Such as “approved”"
      />
      <TemplateSetting spot={at("message")} label="Message to whoever started it" isTall />
      <Fold title="Values to hand back" spot={at()} keys={["output"]}>
        <DataSetting spot={at("output")} label="Result" usually="object" />
      </Fold>
    </>
  );
}
