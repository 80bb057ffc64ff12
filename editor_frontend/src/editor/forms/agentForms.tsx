// Steps that ask an AI agent or team.
import { MultiSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { publishedQuery } from "../../agents/kinds";
import { PublishedPicker } from "../../agents/PublishedPicker";
import { stepTitle } from "../../flow/labels";
import type { Step } from "../../flow/model";
import { ownersOf } from "../../flow/places";
import { useEditor } from "../context";
import { FieldsSetting } from "../settings/FieldsSetting";
import { Fold } from "../settings/Frame";
import { PathSetting, PathsSetting, TemplateSetting } from "../settings/picked";
import { marking, useSetting } from "../settings/setting";
import { type Choice, Choose } from "../../ui/Choose";
import { ChoiceSetting } from "../settings/simple";
import { type StepProps, titled, useStep } from "./stepSpots";

export function AgentSetting({ step, label }: StepProps & { label: string }) {
  const { at, setKeys } = useStep(step);
  const [kind, key] = step.kind === "team" ? (["team", "teamId"] as const) : (["agent", "agentId"] as const);
  return (
    <PublishedPicker
      {...{ kind, label, ...marking(at(key)) }}
      value={step[key]}
      error={useSetting(at(key)).error}
      onChange={(id, { now, before }) =>
        setKeys({ [key]: id, ...(step.kind !== "branch" && titled(step, now, before)) })
      }
    />
  );
}

function AmongSetting({ step }: StepProps) {
  const { value = [], set, marks } = useSetting<string[]>(useStep(step).at("among"));
  const agents = useQuery(publishedQuery("agent")).data ?? [];
  const unknown = value.filter((id) => !agents.some((agent) => agent.id === id));
  return (
    <MultiSelect
      {...marks}
      label="Agents that it may name"
      description="The value must be the word in brackets. Anything else fails the step."
      searchable
      data={[...agents.map(({ id, name }) => ({ value: id, label: `${name} (${id})` })), ...unknown]}
      value={[...new Set(value)]}
      onChange={(ids) => set(ids.length ? ids : undefined)}
    />
  );
}

export function TeamForm({ step }: StepProps) {
  const { at } = useStep(step);
  return (
    <>
      <AgentSetting step={step} label="Team" />
      <TemplateSetting spot={at("prompt")} label="Task" isTall />
      <PathsSetting spot={at("attachments")} label="Files to attach" accepts={["file", "list"]} />
    </>
  );
}

function ReplySetting({ step, bodies }: StepProps & { bodies: Step[] }) {
  const { apply } = useEditor();
  const { at } = useStep(step);
  const verdicts = bodies.map((body): Choice<Partial<Step>> => [
    { verdict: body.name },
    `A verdict on the work in “${stepTitle(body)}”`,
  ]);
  const value = step.output ? { output: [] } : step.verdict === undefined ? {} : { verdict: step.verdict };
  return (
    <Choose<Partial<Step>>
      {...useSetting(at("verdict")).marks}
      label="It replies with"
      value={value}
      choices={[[{}, "Text"], [{ output: [] }, "A filled-in form"], ...verdicts]}
      onChange={({ output, verdict }) =>
        apply([
          { type: "set", spot: at(), values: { output, verdict } },
          // A verdict's remarks are kept in the ledger of what it judges.
          ...(verdict ? [{ type: "set" as const, spot: { step: verdict, keys: [] }, values: { ledger: true } }] : []),
        ])
      }
    />
  );
}

export function AgentForm({ step }: StepProps) {
  const { flow } = useEditor();
  const { at, setKeys } = useStep(step);
  const isNamed = step.agentFrom === undefined;
  const bodies = ownersOf(flow, step.name).filter((owner) => owner.kind !== "parallel");
  const memories = bodies.map((body): Choice<string> => [body.name, `Everything within “${stepTitle(body)}”`]);
  return (
    <>
      {isNamed ? (
        <AgentSetting step={step} label="Agent" />
      ) : (
        <>
          <PathSetting spot={at("agentFrom")} label="The value that names the agent" accepts={["text", "choice"]} />
          <AmongSetting step={step} />
        </>
      )}
      <TemplateSetting spot={at("prompt")} label="Task" isTall />
      <PathsSetting offersForm spot={at("reads")} label="Facts to show it" />
      <PathsSetting spot={at("attachments")} label="Files to attach" accepts={["file", "list"]} />
      <ReplySetting step={step} bodies={bodies} />
      {step.output !== undefined && <FieldsSetting spot={at("output")} />}
      <Fold title="More about the agent" spot={at()} keys={["instructions", "memory", "agentFrom"]}>
        <TemplateSetting spot={at("instructions")} label="Extra instructions" isTall />
        <ChoiceSetting
          spot={at("memory")}
          label="It remembers"
          choices={[[undefined, "Nothing between visits"], ["flow", "The whole run"], ...memories]}
        />
        <Choose
          label="Which agent"
          value={isNamed}
          choices={[
            [true, "Always the same"],
            [false, "Named by a value"],
          ]}
          onChange={(named) => setKeys({ agentId: undefined, among: undefined, agentFrom: named ? undefined : "" })}
        />
      </Fold>
    </>
  );
}
