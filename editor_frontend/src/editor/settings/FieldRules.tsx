// The settings by which a field depends on other fields, on the day or on a tool.
import { TextInput } from "@mantine/core";
import { useState } from "react";
import { isNumber, type JsonNumber } from "../../api/json";
import { type Field, type Spot, inside } from "../../flow/model";
import { slotFor, wholePath } from "../../flow/templates";
import { useTools } from "../../tools/catalog";
import { AddButton, RowButton, SmallButton } from "../../ui/buttons";
import { NumberInput } from "../../ui/NumberInput";
import { useEditor } from "../context";
import { ToolSelect } from "../forms/ToolSelect";
import { ValueSelect } from "../values/ValueSelect";
import { ConditionSetting } from "./ConditionSetting";
import { UseValue } from "./dataControls";
import { linked } from "./dataSchemas";
import { DataSetting } from "./DataSetting";
import { Fold, Frame, Row } from "./Frame";
import { type SettingProps, useSetting } from "./setting";

const TODAY = "today";

interface LimitProps extends SettingProps {
  kind: "number" | "date";
  placeholder?: string;
  /** Only a form that a person fills in can be held to today, or to another field. */
  isForm: boolean;
}

export function LimitSetting({ spot, label, description, kind, placeholder = "No limit", isForm }: LimitProps) {
  const { value, set, type, error } = useSetting<JsonNumber | string>(spot);
  const path = typeof value === "string" ? wholePath(value) : undefined;
  const picker = { spot, label, accepts: [kind], onPick: (offer: { path: string }) => set(slotFor(offer.path)) };
  const box = { "aria-label": label, flex: 1, miw: 0 };
  const isFixed = path === undefined && value !== TODAY;
  return (
    <Frame {...{ spot, label, description, error }}>
      <Row>
        {path !== undefined && <ValueSelect {...picker} path={path} />}
        {value === TODAY && <TextInput {...box} value="Today" readOnly />}
        {isFixed && kind === "number" && (
          <NumberInput {...box} placeholder={placeholder} value={isNumber(value) ? value : undefined} onChange={type} />
        )}
        {isFixed && kind === "date" && (
          <TextInput
            {...box}
            type="date"
            value={String(value ?? "").slice(0, 10)}
            onChange={(event) => type(event.currentTarget.value || undefined)}
          />
        )}
        {isFixed && isForm && kind === "date" && (
          <SmallButton mt={3} aria-label={`Use today as ${label}`} onClick={() => set(TODAY)}>
            Today
          </SmallButton>
        )}
        {isFixed && isForm && <UseValue {...picker} isIcon />}
        {!isFixed && <RowButton label={`Clear ${label}`} onClick={() => set(undefined)} />}
      </Row>
    </Frame>
  );
}

function CalculationSetting({ spot, field }: { spot: Spot; field: Field }) {
  const { tools: known } = useEditor();
  const tools = useTools().filter(({ name }) => known.get(name)?.pure);
  const { setKeys } = useSetting<Field>(spot);
  const { marks } = useSetting(inside(spot, "calculate", "tool"));
  const { ownError } = useSetting(inside(spot, "calculate"));
  const [isChoosing, setChoosing] = useState(false);
  const tool = tools.find(({ name }) => name === field.calculate?.tool);
  if (field.lookUp) return null;
  if (!field.calculate && !isChoosing) return <AddButton onClick={() => setChoosing(true)}>Calculate it</AddButton>;
  const remove = () => {
    setChoosing(false);
    setKeys({ calculate: undefined });
  };
  return (
    <Frame spot={inside(spot, "calculate")} label="Calculated with" error={ownError}>
      <Row>
        <ToolSelect
          {...marks}
          aria-label="Calculated with"
          flex={1}
          autoFocus={isChoosing}
          value={field.calculate?.tool}
          tools={tools}
          onChange={(name) => setKeys({ calculate: { tool: name }, default: undefined })}
        />
        <RowButton label="Remove the calculation" onClick={remove} />
      </Row>
      {tool && (
        <DataSetting
          key={tool.name}
          spot={inside(spot, "calculate", "input")}
          label="What it is given"
          schema={linked(tool.inputSchema)}
          usually="object"
        />
      )}
    </Frame>
  );
}

export function FieldRules({ spot, field }: { spot: Spot; field: Field }) {
  const summary = [
    field.calculate && "calculated",
    field.showIf && "not always shown",
    field.requiredIf && "not always needed",
  ];
  const inUse = summary.filter(Boolean).join(", ");
  return (
    <Fold title={inUse ? `Rules (${inUse})` : "Rules"} spot={spot} holds={["showIf", "requiredIf", "calculate"]}>
      <ConditionSetting spot={inside(spot, "showIf")} label="Shown only if" addLabel="Show it only if…" />
      <ConditionSetting
        spot={inside(spot, "requiredIf")}
        label="Must be filled in only if"
        addLabel="Require it only if…"
      />
      {field.type !== "file" && <CalculationSetting spot={spot} field={field} />}
    </Fold>
  );
}
