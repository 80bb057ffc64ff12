// The settings that name a table or its columns, and the values that go into one.
import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type DataTable, allTablesQuery, columnNamed } from "../../api/tables";
import { type Verb, takesValue, verbsFor } from "../../flow/conditions";
import { labelOf } from "../../flow/format";
import type { Field, Spot, Step } from "../../flow/model";
import { getIn } from "../../flow/tree";
import type { Schema } from "../../tools/catalog";
import { type Choice, Choose } from "../../ui/Choose";
import { Failure } from "../../ui/States";
import { schemaOfField } from "./dataSchemas";
import { type DataProps, DataSetting } from "./DataSetting";
import { Frame } from "./Frame";
import { type SettingProps, useSetting } from "./setting";

export function useTable(id: unknown): DataTable | undefined {
  return useQuery(allTablesQuery).data?.find((table) => table.id === id);
}

export const columnChoices = (columns: DataTable["columns"] = []) =>
  columns.map((column): Choice<string | undefined> => [column.name, labelOf(column)]);

/** `onChange` also resets the settings that named the former table's columns. */
export function TableSetting({ spot, label, onChange }: SettingProps & { onChange: (table: DataTable) => void }) {
  const { value, error } = useSetting<string>(spot);
  const query = useQuery(allTablesQuery);
  const tables = query.data ?? [];
  const isKnown = tables.some(({ id }) => id === value);
  return (
    <Frame {...{ spot, label, error }}>
      <Choose
        aria-label={label}
        value={value}
        choices={tables.map(({ id, name }) => [id, name])}
        onChange={(id) => tables.filter((table) => table.id === id).forEach(onChange)}
      />
      <Failure error={query.error} retry={query.refetch} />
      <Anchor size="xs" w="fit-content" href={isKnown ? `/tables/${value}/` : "/tables/"} target="_blank">
        {isKnown ? "Open the table in a new tab" : "Make a table in a new tab"}
      </Anchor>
    </Frame>
  );
}

/** A value of the flow is the usual thing here, so a choice is not held to its list. */
const keySchema = (column: Field): Schema => ({ ...schemaOfField(column), type: "string", enum: undefined });

/** One setting of a tool that works on a table's rows. `ToolSetting` hands them all over. */
export function RowToolSetting({ step, ...props }: DataProps & { step: Step }) {
  const { spot, schema = {}, label, description, isOptional } = props;
  const table = useTable(getIn(step.input, ["table"]));
  const holder: Spot = { step: spot.step, keys: spot.keys.slice(0, -1) };
  const beside = useSetting<{ column?: string; operator?: Verb }>(holder);
  const { value, error } = useSetting<string>(spot);
  const name = String(spot.keys.at(-1));
  const isCondition = spot.keys[1] === "where" && spot.keys.length === 4;

  if (schema.format === "table") {
    const cleared = { column: undefined, where: undefined, sort: undefined, values: undefined };
    return <TableSetting {...{ spot, label }} onChange={({ id }) => beside.setKeys({ table: id, ...cleared })} />;
  }
  if (!table) return value === undefined ? null : <DataSetting {...props} />;
  const key = columnNamed(table, table.key);
  if (schema.format === "table-key" && key)
    return (
      <DataSetting
        {...props}
        label={`Row whose ${labelOf(key)} is`}
        description={undefined}
        schema={keySchema(key as Field)}
      />
    );
  if (schema.format === "table-values") {
    const row = schemaOfField({ type: "object", fields: table.columns as Field[] });
    const hint = "What is left empty stays as it is in a row that exists.";
    return <DataSetting {...props} description={hint} schema={{ ...row, required: [table.key] }} />;
  }
  if (schema.format === "table-column" && !value?.includes("{{")) {
    const needsNumber = name === "column" && !isCondition;
    const columns = table.columns.filter((column) => !needsNumber || (column.type === "number" && column !== key));
    const none: Choice<undefined>[] = isOptional ? [[undefined, "Not set"]] : [];
    const choose = (chosen: string | undefined) => {
      const verb = verbsFor(columnNamed(table, chosen)?.type ?? "any")[0];
      beside.setKeys({ [name]: chosen, ...(isCondition && { operator: verb, value: undefined }) });
    };
    return (
      <Frame {...{ spot, label, description, error }}>
        <Choose aria-label={label} value={value} choices={[...none, ...columnChoices(columns)]} onChange={choose} />
      </Frame>
    );
  }
  const column = isCondition ? columnNamed(table, beside.value?.column) : undefined;
  if (column && name === "operator")
    return <DataSetting {...props} schema={{ ...schema, enum: verbsFor(column.several ? "list" : column.type) }} />;
  if (column && name === "value") {
    if (!takesValue(beside.value?.operator) && value === undefined) return null;
    const compared = schemaOfField((column.items ?? { ...column, several: undefined }) as Field);
    return <DataSetting key={column.name} {...props} schema={compared} />;
  }
  return <DataSetting {...props} />;
}
