import { Box, Button, Group, Input, Stack } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useRef, useState, type ComponentType } from "react";
import { flushSync } from "react-dom";
import { isNumber, isObject, own, type Json } from "../../api/json";
import type { Field, ItemField } from "../../api/language";
import { labelOf } from "../../flow/format";
import { RemoveButton } from "../buttons";
import { columnTotal, totalledColumns } from "../totals";
import { ValueView } from "../ValueView";
import { blankValue, CONTROL, isWorkedOut, pointerTo } from "./draft";
import classes from "./form.module.css";
import { useFormState, type InputProps } from "./formState";
import { LeafInput } from "./LeafInput";

/** The pixels that a column needs. A table that has less room shows each row as a block. */
const WIDTHS: Partial<Record<Field["type"], number>> = { text: 150, date: 140, choice: 130, boolean: 140 };
const widthOf = ({ type, currency, calculate }: Field) =>
  type === "number" ? (currency && !calculate ? 130 : 95) : (WIDTHS[type] ?? 180);
const GAP = 8;
const BUTTON = 28;

/** The columns, if the items are groups that a table can hold. */
function columnsOf(item: ItemField | null | undefined): Field[] | undefined {
  const isFlat = item?.fields?.length && item.fields.every(({ type }) => type !== "list" && type !== "object");
  return isFlat ? (item.fields ?? undefined) : undefined;
}

/** Of the page that shows a form. */
export const formWidth = (fields: Field[] | null | undefined) =>
  fields?.some(({ items }) => columnsOf(items)) ? 860 : 640;

export function ListInput({
  field,
  label,
  value,
  onChange,
  at,
  summedBelow,
  Item,
}: InputProps & { Item: ComponentType<InputProps> }) {
  const items = Array.isArray(value) ? value : [];
  const itemField = field.items ?? { type: "text" };
  const columns = columnsOf(itemField);
  const { ref, width } = useElementSize<HTMLDivElement>();
  const adder = useRef<HTMLButtonElement>(null);
  // A row keeps its key when one above it is removed, so that an upload stays with its own row.
  const [keptKeys, setKeys] = useState<number[]>([]);
  const firstNewKey = (keptKeys.at(-1) ?? -1) + 1;
  const keys = items.map((_, index) => keptKeys[index] ?? firstNewKey + index - keptKeys.length);
  const remove = (index: number) => {
    flushSync(() => {
      setKeys(keys.toSpliced(index, 1));
      onChange(items.toSpliced(index, 1));
    });
    adder.current?.focus({ preventScroll: true });
  };
  const add = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const list = currentTarget.parentElement;
    flushSync(() => onChange([...items, blankValue(itemField)]));
    const row = list?.querySelector(`:scope > [data-row="${items.length}"]`);
    row?.querySelector<HTMLElement>(CONTROL)?.focus();
  };
  const isWide = !!columns && width >= columns.reduce((sum, column) => sum + widthOf(column) + GAP, BUTTON);
  const tracks = columns?.map((column) => `minmax(${widthOf(column)}px, ${column.type === "text" ? 4 : 1}fr)`);
  return (
    <Stack
      ref={ref}
      gap={isWide ? 6 : "sm"}
      className={isWide ? classes.table : classes.blocks}
      style={{ "--columns": tracks?.join(" ") }}
    >
      {isWide && items.length > 0 && (
        <div className={classes.head} aria-hidden>
          {columns.map((column) => (
            <div key={column.name} data-type={column.type}>
              <Input.Label
                labelElement="div"
                required={column.required !== false && !column.requiredIf && !isWorkedOut(column)}
              >
                {labelOf(column)}
              </Input.Label>
              {column.help && <Input.Description>{column.help}</Input.Description>}
            </div>
          ))}
        </div>
      )}
      {items.map((item, index) => {
        const row: InputProps = {
          field: itemField,
          label: `${itemField.label || label} ${index + 1}`,
          value: item,
          onChange: (next) => onChange(items.with(index, next)),
          at: pointerTo(at, index),
        };
        if (columns) return <Row key={keys[index]} {...row} index={index} onRemove={() => remove(index)} />;
        return (
          <Group key={keys[index]} data-row={index} align="flex-start" gap="xs" wrap="nowrap">
            <Box flex={1} miw={0}>
              <Item {...row} />
            </Box>
            <RemoveButton label={row.label} onClick={() => remove(index)} />
          </Group>
        );
      })}
      {items.length > 0 && <Totals item={itemField} label={label} at={at} except={summedBelow} />}
      <Button
        ref={adder}
        variant="light"
        size="xs"
        mr="auto"
        leftSection={<Plus size={14} />}
        disabled={isNumber(field.max) && items.length >= Number(field.max)}
        onClick={add}
      >
        {itemField.label ? `Add ${itemField.label.toLowerCase()}` : `Add to ${label}`}
      </Button>
    </Stack>
  );
}

function Row({
  field,
  label,
  value,
  onChange,
  at,
  index,
  onRemove,
}: InputProps & { index: number; onRemove: () => void }) {
  const { isShown, errorAt } = useFormState();
  const cells = isObject(value) ? value : {};
  return (
    <div className={classes.row} role="group" aria-label={label} data-row={index}>
      <div className={classes.rowTitle} aria-hidden>
        {label}
      </div>
      {field.fields?.map((column) => (
        <div
          key={column.name}
          className={classes.cell}
          data-type={column.type}
          data-calculated={column.calculate ? "" : undefined}
        >
          {isShown(column, pointerTo(at, column.name)) && (
            <LeafInput
              field={column}
              label={labelOf(column)}
              value={own(cells, column.name)}
              onChange={(next) => onChange({ ...cells, [column.name]: next })}
              at={pointerTo(at, column.name)}
              isCell
            />
          )}
        </div>
      ))}
      <div className={classes.remove}>
        <RemoveButton label={label} mt={4} onClick={onRemove} />
      </div>
      {errorAt(at) && <Input.Error className={classes.whole}>{errorAt(at)}</Input.Error>}
    </div>
  );
}

function Totals({ item, label, at, except }: { item: ItemField; label: string; at: string; except?: Json }) {
  const { valueAt, currencyAt, isStale } = useFormState();
  const rows = valueAt(at);
  const columns = totalledColumns(item).filter(({ name }) => name !== except) as Field[];
  return columns.map((column) => {
    const total = Array.isArray(rows) ? columnTotal(rows, column.name) : undefined;
    const currency = currencyAt(column, pointerTo(pointerTo(at, 0), column.name));
    const name = columns.length > 1 ? `Total ${labelOf(column).toLowerCase()}` : "Total";
    return (
      <div key={column.name} className={classes.total}>
        <span aria-hidden>{name}</span>
        <output aria-label={`${label}: ${name}`} aria-busy={isStale}>
          {total === undefined ? "–" : <ValueView value={total} field={{ currency }} />}
        </output>
      </div>
    );
  });
}
