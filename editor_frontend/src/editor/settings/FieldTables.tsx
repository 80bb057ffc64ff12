// The settings of a field that takes its choices, or its value, from a table.
import { MultiSelect } from "@mantine/core";
import { type DataTable, columnNamed } from "../../api/tables";
import { KEY_TYPES } from "../../flow/fieldKinds";
import { labelOf } from "../../flow/format";
import { type Field, type Spot, inside } from "../../flow/model";
import { slotFor, wholePath } from "../../flow/templates";
import { AddButton, RowButton } from "../../ui/buttons";
import { type Choice, Choose } from "../../ui/Choose";
import { Caption } from "../../ui/text";
import { useEditor } from "../context";
import { offersAt } from "../values/offers";
import { schemaOfField } from "./dataSchemas";
import { DataSetting } from "./DataSetting";
import { Frame, Row } from "./Frame";
import { marking, useSetting } from "./setting";
import classes from "./settings.module.css";
import { ChoiceSetting } from "./simple";
import { TableSetting, columnChoices, useTable } from "./TableSettings";

type Column = DataTable["columns"][number];

const MOST_SHOWN = 5;
const STARTER: Choice<string>[] = [
  ["$run.startedBy.name", "The requester"],
  ["$run.startedBy.email", "The requester’s email address"],
  ["$run.startedBy.manager", "The requester’s manager"],
];

/** A form shows none but these, and never the key a second time. */
const plainColumns = (table: DataTable | undefined): Column[] =>
  table?.columns.filter(
    ({ name, type, several }) => name !== table.key && !several && !["file", "list", "object"].includes(type),
  ) ?? [];

const keyLabel = (table: DataTable) => labelOf(columnNamed(table, table.key) ?? { name: table.key });

export function TableChoicesSetting({ spot }: { spot: Spot }) {
  const {
    value: { table: id, show = [], where = [] } = {},
    set,
    setKeys,
  } = useSetting<NonNullable<Field["fromTable"]>>(spot);
  const shown = useSetting(inside(spot, "show"));
  const table = useTable(id);
  const columns = plainColumns(table);
  const setWhere = (next: typeof where) => setKeys({ where: next.length ? next : undefined });
  const filterOn = ({ name, type, options }: Column) => ({
    column: name,
    value: type === "boolean" ? true : options?.[0],
  });
  return (
    <>
      <TableSetting spot={inside(spot, "table")} label="Table" onChange={(chosen) => set({ table: chosen.id })} />
      {table && (
        <MultiSelect
          {...shown.marks}
          label="Also show"
          description={`Everyone who fills in the form can list and search ${keyLabel(table)} and these columns, and no others.`}
          maxValues={MOST_SHOWN}
          data={columns.map((column) => ({ value: column.name, label: labelOf(column) }))}
          value={show}
          onChange={(names) => setKeys({ show: names.length ? names : undefined })}
        />
      )}
      {where.map(({ column: name }, index) => (
        <div key={index} className={classes.nested}>
          <Frame spot={inside(spot, "where", index)} label="Only rows whose">
            <Row>
              <Choose
                aria-label="Only rows whose"
                value={name}
                choices={columnChoices(columns)}
                onChange={(next) => setWhere(where.with(index, filterOn(columnNamed(table, next) as Column)))}
              />
              <RowButton label="Remove the condition" onClick={() => setWhere(where.toSpliced(index, 1))} />
            </Row>
          </Frame>
          <DataSetting
            key={name}
            spot={inside(spot, "where", index, "value")}
            label="Is"
            schema={schemaOfField((columnNamed(table, name) ?? {}) as Field)}
            isFixed
          />
        </div>
      ))}
      {columns[0] && (
        <AddButton onClick={() => setWhere([...where, filterOn(columns[0] as Column)])}>Offer only some rows</AddButton>
      )}
    </>
  );
}

/** The field takes the column's type. */
function keysOf({ type, currency }: Column): Field {
  return { type: type === "choice" ? "text" : type, currency: currency ?? undefined };
}

export function LookUpSetting({ spot }: { spot: Spot }) {
  const editor = useEditor();
  const { value: { lookUp = {} } = {}, setKeys } = useSetting<Field>(spot);
  const at = (key: string) => inside(spot, "lookUp", key);
  const { error } = useSetting(at("column"));
  const table = useTable(lookUp.table);
  const column = columnNamed(table, lookUp.column);
  const choose = (next: Column | undefined, rest = lookUp) =>
    setKeys({ ...(next && keysOf(next)), lookUp: { ...rest, ...(next && { column: next.name }) } });
  const chooseTable = (chosen: DataTable) => {
    const isPerson = columnNamed(chosen, chosen.key)?.type === "person";
    choose(plainColumns(chosen)[0], { table: chosen.id, ...(isPerson && { key: slotFor("$run.startedBy.name") }) });
  };
  const others = offersAt(editor, at("key"))
    .filter(({ path, type, isRare }) => !isRare && !path.startsWith("$run") && KEY_TYPES.includes(type.type))
    .map(({ path, label }): Choice<string> => [path, label]);
  const isTyped = !!lookUp.key && !wholePath(lookUp.key)?.startsWith("$run");
  return (
    <>
      <TableSetting spot={at("table")} label="Table" onChange={chooseTable} />
      {table && (
        <>
          <ChoiceSetting
            spot={at("key")}
            label={`Row whose ${keyLabel(table)} is`}
            choices={[...others, ...STARTER].map(([path, label]) => [slotFor(path), label])}
          />
          <Choose
            {...marking(at("column"))}
            label="Column to show"
            error={error}
            value={lookUp.column}
            choices={columnChoices(plainColumns(table))}
            onChange={(name) => choose(columnNamed(table, name))}
          />
          <Caption>
            {column?.type === "number" && "What other requests have set aside is taken off. "}
            {isTyped && "Everyone who fills in the form can see this column of any row that they name."}
          </Caption>
        </>
      )}
    </>
  );
}
