// One part of what a step is given. A tool's schema may say that it is a column, or is compared with another part.
import { TextInput } from "@mantine/core";
import type { Json } from "../../api/json";
import { columnOf, columnPath, pathIn, pathRead } from "../../flow/columns";
import type { Path } from "../../flow/paths";
import { ruleAt } from "../../flow/formScope";
import type { Step } from "../../flow/model";
import { findStep, read } from "../../flow/places";
import { getIn } from "../../flow/tree";
import type { Schema } from "../../tools/catalog";
import { worksOnRows } from "../../tools/queries";
import { RowButton } from "../../ui/buttons";
import type { ValueType } from "../checking";
import { useEditor } from "../context";
import { RulesSetting } from "../decisions/RulesSetting";
import { LayoutSetting } from "../documents/LayoutSetting";
import { typeAt } from "../values/offers";
import { ValueSelect } from "../values/ValueSelect";
import { type DataProps, DataSetting } from "./DataSetting";
import { Frame, Row } from "./Frame";
import { useSetting } from "./setting";
import { RowToolSetting } from "./TableSettings";

function ColumnSetting({ spot, label, description, schema = {}, isEntry, list }: DataProps & { list?: Path }) {
  const { value, set, error } = useSetting<string>(spot);
  return (
    <Frame {...{ spot, description, error }} label={isEntry ? undefined : label}>
      <Row>
        {list ? (
          <ValueSelect
            {...{ spot, label }}
            columns={{ list, isFlat: schema.flat }}
            accepts={schema.accepts}
            path={value ? columnPath(list, value) : undefined}
            onPick={({ path }) => set(columnOf(list, path) || undefined)}
          />
        ) : (
          <TextInput aria-label={label} flex={1} placeholder="Choose the list first" disabled />
        )}
        {value && !isEntry && <RowButton label={`Clear ${label}`} onClick={() => set(undefined)} />}
      </Row>
    </Frame>
  );
}

/** The box for what a value of this type is compared with. */
function schemaFor({ type, options, items }: ValueType): Schema {
  if (items) return schemaFor(items);
  if (type === "number" || type === "boolean") return { type };
  if (type === "any" || type === "object") return {};
  return { type: "string", enum: options ?? undefined, format: type === "date" ? type : undefined };
}

export function ToolSetting(props: DataProps) {
  const editor = useEditor();
  const { spot, schema = {} } = props;
  // A field's calculation is given its input as a step is.
  const rule = ruleAt(editor.flow, spot);
  const step = (rule ? read(editor.flow, { ...spot, keys: rule.keys }) : findStep(editor.flow, spot.step)) as
    Step | undefined;
  const keys = spot.keys.slice((rule?.keys.length ?? 0) + 1);
  const value = getIn(step?.input, keys) as Json | undefined;
  if (schema.decisionRules) return <RulesSetting {...props} />;
  if (step && worksOnRows(step.tool) && spot.keys[0] === "input") return <RowToolSetting {...props} step={step} />;
  if (schema.format === "layout" && typeof value !== "string") return <LayoutSetting {...props} />;
  if (step && schema.columnOf) {
    const list = pathIn(step, [schema.columnOf]);
    // A list that is written out has no declared columns, and a column that a value names is not known yet.
    const isPicked = list ? pathRead(step, keys) : !value && getIn(step.input, [schema.columnOf]) === undefined;
    if (isPicked) return <ColumnSetting {...props} list={list} />;
  }
  if (!step || !schema.comparedWith) return <DataSetting {...props} />;
  const type = typeAt(editor, spot, pathRead(step, keys.with(-1, schema.comparedWith)));
  return <DataSetting key={type.type} {...props} schema={{ ...schema, ...schemaFor(type) }} />;
}
