// What belongs to the flow as a whole: its start form, and its settings.
import { Alert, Checkbox, Text } from "@mantine/core";
import type { JsonNumber } from "../../api/json";
import { FLOW_START } from "../../flow/links";
import type { Key, Spot } from "../../flow/model";
import { limitIsAutomatic, proposedLimit, withProposedLimit } from "../../flow/stepLimit";
import { isTree } from "../../flow/tree";
import { plural } from "../../flow/format";
import { SmallButton } from "../../ui/buttons";
import { useEditor } from "../context";
import { FieldsSetting } from "../settings/FieldsSetting";
import { Fold } from "../settings/Frame";
import { CostInput, NumberInput } from "../../ui/NumberInput";
import { PathsSetting, TemplateSetting } from "../settings/picked";
import { useSetting } from "../settings/setting";
import { DurationSetting, NumberSetting, TextSetting } from "../settings/simple";
import { TargetSetting } from "../settings/TargetSetting";
import { WhoSees } from "./WhoSees";

const at = (...keys: Key[]): Spot => ({ step: null, keys });

function RunTitle() {
  return (
    <TemplateSetting
      spot={at("title")}
      label="Title of each run"
      description="Names it in lists, on cards and in mail. A search for runs looks here."
    />
  );
}

export function StartForm() {
  const { flow } = useEditor();
  const { setKeys } = useSetting(at());
  return (
    <>
      <FieldsSetting
        spot={at("input")}
        label="Form fields"
        description="What people fill in to start this flow. Later steps can use each of them."
      />
      {!flow.input?.length && (
        <Checkbox
          label="Take whatever another system sends"
          checked={!flow.input}
          onChange={() => setKeys({ input: flow.input ? undefined : [] })}
        />
      )}
      {!!flow.input?.length && <RunTitle />}
      <Fold holds={["start"]} title="What comes next" spot={at()}>
        <TargetSetting link={FLOW_START} label="Begin with" />
      </Fold>
    </>
  );
}

function StepLimit() {
  const { flow, bounds, apply } = useEditor();
  const { value, marks } = useSetting<JsonNumber>(at("budget", "maxSteps"));
  const isAutomatic = limitIsAutomatic(flow);
  const worstCase = bounds?.steps ?? null;
  const propose = () => apply([{ type: "replace", flow: withProposedLimit(flow, worstCase) }]);
  const takeOver = (maxSteps: JsonNumber | undefined) =>
    apply(
      [
        { type: "set", spot: at("budget"), values: { maxSteps } },
        ...(isTree(flow.layout)
          ? [{ type: "set" as const, spot: at("layout"), values: { proposedSteps: undefined } }]
          : []),
      ],
      "step limit",
    );
  return (
    <>
      <NumberInput
        {...marks}
        label="Most steps in one run"
        description="Left empty, it follows the longest route, so a run never stops half done."
        placeholder={`Automatic${bounds ? `: ${proposedLimit(worstCase)}` : ""}`}
        value={isAutomatic ? undefined : value}
        onChange={takeOver}
      />
      {!isAutomatic && worstCase !== null && Number(value) < worstCase && (
        <Alert color="yellow" p="xs">
          <Text size="sm">The longest route takes {plural(worstCase, "step")}.</Text>
          <SmallButton mt={6} onClick={propose}>
            Allow {plural(proposedLimit(worstCase), "step")}
          </SmallButton>
        </Alert>
      )}
    </>
  );
}

function CostLimit() {
  const { value, type, marks } = useSetting<JsonNumber>(at("budget", "maxCostMinorUnits"));
  return (
    <CostInput
      {...marks}
      label="Most that one run may cost"
      description="What AI models and services charge, in the currency that they bill in."
      placeholder="No limit"
      value={value}
      onChange={type}
    />
  );
}

/** The server stores a flow without the key as strict, so switching it off must be written out. */
function StrictSetting() {
  const { value, set, marks } = useSetting<boolean>(at("strict"));
  const since = value === undefined ? " If this flow was made without it, it applies once you save and publish." : "";
  return (
    <Checkbox
      {...marks}
      label="Fail when a comparison cannot be made"
      description={`A missing amount then never slips past “over 500 needs approval”.${since}`}
      checked={value !== false}
      onChange={() => set(value === false)}
    />
  );
}

export function SettingsForm() {
  return (
    <>
      <TextSetting spot={at("name")} label="Flow name" />
      <TextSetting spot={at("description")} label="Description" description="Shown above the start form." isLong />
      <WhoSees />
      <RunTitle />
      <PathsSetting
        spot={at("uniqueBy")}
        label="Refuse duplicates"
        description="A start with the same values as an earlier run is refused, so nothing is paid twice. Letter case does not count."
      />
      <StepLimit />
      <CostLimit />
      <DurationSetting
        spot={at("budget", "maxWallClockMs")}
        label="Longest that one run may take"
        placeholder="No limit"
      />
      <Fold title="More settings" spot={at()}>
        <StrictSetting />
        <NumberSetting spot={at("maxDepth")} label="How deep flows may run other flows" placeholder="5" />
      </Fold>
    </>
  );
}
