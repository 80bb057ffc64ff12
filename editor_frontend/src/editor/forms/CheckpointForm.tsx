import { Button, MultiSelect } from "@mantine/core";
import { useState } from "react";
import { stepTitle } from "../../flow/labels";
import type { Step } from "../../flow/model";
import { everyStep } from "../../flow/places";
import { type Answer, answerLabel, answersOf, isTask, routerOf } from "../../flow/questions";
import { NO_ANSWER_EXIT } from "../../flow/summaries";
import type { Schema } from "../../tools/catalog";
import { useEditor } from "../context";
import { schemaOfField } from "../settings/dataSchemas";
import { DataSetting } from "../settings/DataSetting";
import { FieldsSetting } from "../settings/FieldsSetting";
import { AddButton, RowButton } from "../../ui/buttons";
import { Fold, Row } from "../settings/Frame";
import { OptionsSetting } from "../settings/OptionsSetting";
import { PathSetting, PathsSetting, TemplateSetting } from "../settings/picked";
import { marking, useSetting } from "../settings/setting";
import classes from "../settings/settings.module.css";
import { type Choice, Choose } from "../../ui/Choose";
import { ChoiceSetting, DurationSetting, FlagSetting, NumberSetting, TextSetting } from "../settings/simple";
import { ApprovesSetting } from "./ApprovesSetting";
import { KeptAs } from "./KeptAs";
import { type StepProps, useStep } from "./stepSpots";
import { WhoSetting } from "./WhoSetting";

const WAYS = {
  choice: { words: "One of these answers", keys: { options: ["Approve", "Reject"] } },
  yesNo: { words: "Yes or no", keys: { form: "yes-no" } },
  list: { words: "One item of a list", keys: { optionsFrom: "" } },
  text: { words: "Some text", keys: { fields: undefined } },
  form: { words: "A form to fill in", keys: {} },
};
type Way = keyof typeof WAYS;

function wayOf(step: Step): Way {
  if (step.options) return "choice";
  if (step.form) return "yesNo";
  if (step.optionsFrom !== undefined) return "list";
  return step.fields ? "form" : "text";
}

function answerSchema(step: Step): Schema {
  const choice: Schema = step.form ? { type: "boolean" } : { type: "string", enum: step.options };
  if (!step.fields) return choice;
  const form = schemaOfField({ type: "object", fields: step.fields });
  return wayOf(step) === "form"
    ? form
    : { ...form, properties: { choice: { ...choice, title: "Answer" }, ...form.properties } };
}

const whenUnanswered = (step: Step) =>
  step.default === undefined
    ? `Without one, the flow takes the exit “${NO_ANSWER_EXIT}”. It takes it at once if nobody may answer.`
    : "It is not assumed if nobody may answer: the step then fails at once.";

const TWO_DAYS_MS = 172_800_000;

/** Early enough for those who are added to answer before the deadline. */
const usualEscalationMs = ({ timeoutMs }: Step) => Math.min(TWO_DAYS_MS, Math.ceil(Number(timeoutMs ?? Infinity) / 2));

function RequesterRule({ step }: StepProps) {
  const { problems } = useEditor();
  const { at, setKeys } = useStep(step);
  const barsEveryone = problems.some(({ code, spot }) => code === "self-approval" && spot.step === step.name);
  return (
    <div>
      <FlagSetting spot={at("excludeStarter")} label="Whoever started the run may not answer" />
      {barsEveryone && step.excludeStarter && (
        <Button variant="light" size="compact-sm" mt={6} onClick={() => setKeys({ excludeStarter: undefined })}>
          Let the requester answer
        </Button>
      )}
    </div>
  );
}

function ReviewerRules({ step }: StepProps) {
  const { flow } = useEditor();
  const { at, setKeys } = useStep(step);
  const excluded = useSetting<string[]>(at("excludeAnswerersOf"));
  const questions = everyStep(flow).filter((other) => other.kind === "checkpoint");
  const answers = answersOf(step).map((answer): Choice<Answer> => [answer, answerLabel(answer)]);
  const countsVotes = (!step.fields && wayOf(step) !== "text") || (step.quorum ?? step.veto) !== undefined;
  return (
    <Fold
      title="Rules for reviewers"
      spot={at()}
      keys={["excludeAnswerersOf", "quorum", "veto", "remindAfterMs", "escalate", "enough", "detailsTo"]}
    >
      <MultiSelect
        {...marking(at("excludeAnswerersOf"))}
        label="Keep out whoever answered"
        description="So that one person cannot give two approvals."
        placeholder={excluded.value?.length ? undefined : "Choose another question"}
        data={questions.map((question) => ({ value: question.name, label: stepTitle(question) }))}
        value={excluded.value ?? []}
        error={excluded.error}
        onChange={(names) => excluded.set(names.length ? names : undefined)}
      />
      {countsVotes && <NumberSetting spot={at("quorum")} label="People who must agree" placeholder="1" />}
      {countsVotes &&
        (answers.length ? (
          <ChoiceSetting
            spot={at("veto")}
            label="An answer that settles it at once"
            choices={[[undefined, "None"], ...answers]}
          />
        ) : (
          <TextSetting spot={at("veto")} label="An answer that settles it at once" />
        ))}
      <DurationSetting spot={at("remindAfterMs")} label="Remind them after" placeholder="Never" />
      {step.escalate ? (
        <div className={classes.card}>
          <Row>
            <div className={classes.grows}>
              <DurationSetting spot={at("escalate", "afterMs")} label="Ask more people after" />
            </div>
            <RowButton label="Do not ask more people" onClick={() => setKeys({ escalate: undefined })} />
          </Row>
          <WhoSetting
            step={step}
            spot={at("escalate", "assignees")}
            label="Who else is asked"
            placeholder="Choose people or groups"
          />
        </div>
      ) : (
        <AddButton onClick={() => setKeys({ escalate: { afterMs: usualEscalationMs(step), assignees: {} } })}>
          Ask more people if it takes long
        </AddButton>
      )}
      <TextSetting spot={at("enough")} label="A button for not choosing" placeholder="Such as “I can’t judge this”" />
      <KeptAs spot={at("detailsTo")} label="Keep who answered, when, and their comment" usualKey="details" />
    </Fold>
  );
}

export function CheckpointForm({ step }: StepProps) {
  const { flow, apply } = useEditor();
  const { at, setKeys } = useStep(step);
  const way = wayOf(step);
  const [switches, setSwitches] = useState(0);
  const switchTo = (next: Way) => {
    const fields = next === "form" ? (step.fields ?? []) : step.fields?.length ? step.fields : undefined;
    const cleared = {
      options: undefined,
      form: undefined,
      optionsFrom: undefined,
      default: undefined,
      veto: undefined,
      approves: undefined,
    };
    setKeys({
      ...cleared,
      fields,
      ...(next === "text" || next === "form" ? { quorum: undefined } : {}),
      ...WAYS[next].keys,
    });
    setSwitches(switches + 1);
  };
  const hasChoices = way !== "text" && way !== "form";
  return (
    <>
      <TemplateSetting
        spot={at("question")}
        label={isTask(step) ? "Task" : "Question"}
        placeholder={`What should they ${isTask(step) ? "do" : "decide"}?`}
        isTall
      />
      <WhoSetting step={step} spot={at("assignees")} label="Who is asked" placeholder="Any reviewer" isOptional />
      <RequesterRule step={step} />
      <FlagSetting spot={at("sendBack")} label="Reviewers can send the request back" />
      <Choose
        label="They answer with"
        value={way}
        choices={Object.entries(WAYS).map(([key, { words }]) => [key as Way, words])}
        onChange={switchTo}
      />
      {way === "choice" && <OptionsSetting spot={at("options")} noun="Answer" />}
      {way === "list" && <PathSetting spot={at("optionsFrom")} label="The list" accepts={["list"]} />}
      {hasChoices && <ApprovesSetting step={step} />}
      {way === "form" && <FieldsSetting spot={at("fields")} />}
      {answersOf(step).length > 1 && !routerOf(flow, step) && (
        <AddButton onClick={() => apply([{ type: "add-exits", step: step.name }])}>
          Give each answer its own exit
        </AddButton>
      )}
      <PathsSetting spot={at("reads")} label="Facts and files to show them" offersForm />
      <DurationSetting spot={at("timeoutMs")} label="Deadline" placeholder="None" />
      {(step.timeoutMs ?? step.default) !== undefined && (
        <DataSetting
          key={switches}
          spot={at("default")}
          label="Answer to assume at the deadline"
          description={whenUnanswered(step)}
          schema={answerSchema(step)}
          isFixed
        />
      )}
      {hasChoices && (
        <Fold title="A form beside the answer" spot={at()} keys={["fields"]}>
          <FieldsSetting spot={at("fields")} />
          {step.fields?.length === 0 && (
            <RowButton label="Remove the empty form" onClick={() => setKeys({ fields: undefined })} />
          )}
        </Fold>
      )}
      <ReviewerRules step={step} />
    </>
  );
}
