// Steps that hand work to something else: a tool or another flow.
import { useQuery } from "@tanstack/react-query";
import { allFlowsQuery, flowQuery } from "../../api/flows";
import { isObject } from "../../api/json";
import { CHANGE_VALUE, type Field } from "../../flow/model";
import { readFlow } from "../../flow/reading";
import { useTools } from "../../tools/catalog";
import { Caption } from "../../ui/text";
import { linked, schemaOfField } from "../settings/dataSchemas";
import { DataSetting } from "../settings/DataSetting";
import { useSetting } from "../settings/setting";
import { Choose } from "../../ui/Choose";
import { ChangeValue } from "./ChangeValue";
import { type StepProps, titled, useStep } from "./stepSpots";
import { ToolSelect } from "./ToolSelect";

export function ToolForm({ step }: StepProps) {
  const tools = useTools();
  const { at, setKeys } = useStep(step);
  const tool = tools.find((candidate) => candidate.name === step.tool);
  const parts = tool?.inputSchema.properties;
  const takesNothing = parts && Object.keys(parts).length === 0 && step.input === undefined;
  return (
    <>
      <ToolSelect
        {...useSetting(at("tool")).marks}
        label="What to do"
        description={tool?.description}
        value={step.tool}
        tools={tools}
        onChange={(name, input) =>
          setKeys({
            tool: name,
            // The value that one changes is not the name under which another keeps its result.
            ...(name !== step.tool && [name, step.tool].includes(CHANGE_VALUE) && { assignTo: undefined }),
            input: name === step.tool && isObject(step.input) ? { ...step.input, ...input } : input,
            ...titled(step, tools.find((candidate) => candidate.name === name)?.title, tool?.title),
          })
        }
      />
      {step.tool === CHANGE_VALUE && <ChangeValue step={step} />}
      {step.tool !== undefined && step.tool !== CHANGE_VALUE && !takesNothing && (
        <DataSetting
          key={step.tool}
          spot={at("input")}
          label={parts ? "What it is given" : "Values"}
          schema={tool && linked(tool.inputSchema)}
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
  const called = useQuery({ ...flowQuery(step.flowId ?? ""), enabled: isKnown }).data;
  const fields = (called?.form ?? (called && readFlow(called.definition)))?.input as Field[] | null | undefined;
  return (
    <>
      <Choose
        {...useSetting(at("flowId")).marks}
        label="Flow to run"
        value={step.flowId}
        choices={flows.map(({ id, name, publishedVersion }) => [
          id,
          publishedVersion ? name : `${name} (not published)`,
        ])}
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
      {step.next === undefined && <Caption>Nothing follows this step, so this flow ends as that one does.</Caption>}
    </>
  );
}
