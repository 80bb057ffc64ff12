// Steps that hand work to something else: a tool, another flow, an agent or a team.
import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { allFlowsQuery, flowQuery } from "../../api/flows";
import { stepTitle } from "../../flow/labels";
import { type Field, KIND_TITLES, type Step } from "../../flow/model";
import { ownersOf } from "../../flow/places";
import { useTools } from "../catalog";
import { useEditor } from "../context";
import { DataSetting, schemaOfField } from "../settings/DataSetting";
import { FieldsSetting } from "../settings/FieldsSetting";
import { Fold } from "../settings/Frame";
import { PathSetting, PathsSetting, TemplateSetting } from "../settings/picked";
import { marking, useSetting } from "../settings/setting";
import { type Choice, ChoiceSetting, Choose, NamesSetting, TextSetting } from "../settings/simple";
import { type StepProps, useStep } from "./stepSpots";

/** Until its author names it, a step is called after what it runs. */
const titled = (step: Step, title: string | undefined, earlier: string | undefined) =>
  step.label === earlier || step.label?.startsWith(KIND_TITLES[step.kind]) ? { label: title } : {};

export function ToolForm({ step }: StepProps) {
  const tools = useTools();
  const { at, setKeys } = useStep(step);
  const tool = tools.find((one) => one.name === step.tool);
  return (
    <>
      <Choose
        {...marking(at("tool"))}
        label="What to do"
        description={tool?.description}
        error={useSetting(at("tool")).error}
        value={step.tool}
        choices={tools.map((one) => [one.name, one.title])}
        onChange={(name) =>
          setKeys({
            tool: name,
            input: undefined,
            ...titled(step, tools.find((one) => one.name === name)?.title, tool?.title),
          })
        }
      />
      {step.tool !== undefined && (
        <DataSetting
          key={step.tool}
          spot={at("input")}
          label={tool?.inputSchema.properties ? "What it is given" : "Values"}
          schema={tool?.inputSchema}
          usually="object"
        />
      )}
    </>
  );
}

export function OtherFlowForm({ step }: StepProps) {
  const { at, setKeys } = useStep(step);
  const flows = useQuery(allFlowsQuery).data ?? [];
  const nameOf = (id: string | undefined) => flows.find((flow) => flow.id === id)?.name;
  const isKnown = nameOf(step.flowId) !== undefined;
  const fields = useQuery({ ...flowQuery(step.flowId ?? ""), enabled: isKnown }).data?.form?.input as
    Field[] | null | undefined;
  return (
    <>
      <Choose
        {...marking(at("flowId"))}
        label="Flow to run"
        description="Only published flows are listed."
        error={useSetting(at("flowId")).error}
        value={step.flowId}
        choices={flows.filter((flow) => flow.publishedVersion !== null).map((flow) => [flow.id, flow.name])}
        onChange={(flowId) =>
          setKeys({ flowId, input: undefined, ...titled(step, nameOf(flowId), nameOf(step.flowId)) })
        }
      />
      {step.flowId !== undefined && (
        <DataSetting
          key={step.flowId}
          spot={at("input")}
          label="What it is given"
          schema={fields ? schemaOfField({ type: "object", fields }) : undefined}
          usually="object"
        />
      )}
      {step.next === undefined && (
        <Text size="xs" c="dimmed">
          Nothing follows this step, so this flow ends as that one does.
        </Text>
      )}
    </>
  );
}

export function TeamForm({ step }: StepProps) {
  const { at } = useStep(step);
  return (
    <>
      <TextSetting spot={at("teamId")} label="Team" />
      <TemplateSetting spot={at("prompt")} label="Task" isTall />
      <PathsSetting spot={at("attachments")} label="Files to attach" accepts={["file", "list"]} />
    </>
  );
}

export function AgentForm({ step }: StepProps) {
  const { flow } = useEditor();
  const { at, setKeys } = useStep(step);
  const isNamed = step.agentFrom === undefined;
  const around = ownersOf(flow, step.name).filter((owner) => owner.kind !== "parallel");
  const within = (words: string) =>
    around.map((owner): Choice<string> => [owner.name, `${words} “${stepTitle(owner)}”`]);
  return (
    <>
      {isNamed ? (
        <TextSetting spot={at("agentId")} label="Agent" />
      ) : (
        <>
          <PathSetting spot={at("agentFrom")} label="The value that names the agent" accepts={["text", "choice"]} />
          <NamesSetting spot={at("among")} label="Agents that it may name" />
        </>
      )}
      <TemplateSetting spot={at("prompt")} label="Task" isTall />
      <PathsSetting spot={at("reads")} label="Facts to show it" />
      <PathsSetting spot={at("attachments")} label="Files to attach" accepts={["file", "list"]} />
      <Choose
        label="It replies with"
        value={step.output !== undefined}
        choices={[
          [false, step.verdict === undefined ? "Text" : "A verdict"],
          [true, "A filled-in form"],
        ]}
        onChange={(hasForm) => setKeys({ output: hasForm ? [] : undefined, verdict: undefined })}
      />
      {step.output !== undefined && <FieldsSetting spot={at("output")} />}
      <Fold title="More about the agent" spot={at()} keys={["instructions", "memory", "verdict", "agentFrom"]}>
        <TemplateSetting spot={at("instructions")} label="Extra instructions" isTall />
        <ChoiceSetting
          spot={at("memory")}
          label="It remembers"
          choices={[[undefined, "Nothing between visits"], ["flow", "The whole run"], ...within("Everything within")]}
        />
        {step.output === undefined && (
          <ChoiceSetting
            spot={at("verdict")}
            label="It gives a verdict"
            choices={[[undefined, "No"], ...within("On the work in")]}
          />
        )}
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
