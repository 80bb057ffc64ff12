import { Button, Table } from "@mantine/core";
import { createContext, use, useState, type ComponentType, type ReactNode } from "react";
import { isNumber, isObject, own, type Json, type JsonObject } from "../api/json";
import { FileLink } from "./FileLink";
import { labelOf, plural, showDate, showMoney } from "../flow/format";
import { Markdown } from "./Markdown";
import { Faint } from "./text";
import { columnTotal, totalledColumns } from "./totals";
import { Unfolded, useFirst } from "./useFirst";
import { useFits } from "./useFits";
import type { NamedShape, Shape } from "../flow/shape";
import { nameOf } from "./names";

/** Ids that are files, wherever in a value they turn up. */
export const KnownFiles = createContext<readonly string[]>([]);

/** A model wrote the value, so its text may be Markdown. */
export const ByModel = createContext(false);

/** The time zone of times, where it is not the browser's. */
export const TimeZone = createContext<string | undefined>(undefined);

/** As Flowstudio writes a moment, such as that of an answer. No form declares those. */
const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const NUMBER_AS_TEXT = /^[\p{Sc}\d.,' +-]{1,20}$/u;
/** A short value, such as “- 5” or a code with stars in it, is left alone. */
const MARKUP = /\n|(^|\s)(\*\*|`)\S/;
const MOST_COLUMNS = 8;
const LONG_TEXT = 2_000;
const FOLDED_TEXT = 200;

const fieldOf = (shape: Shape | null | undefined, name: string) =>
  shape?.fields?.find((field) => field.name === name) ?? { name };

/** Any value, for someone who has never seen JSON. */
export function ValueView({ value, field }: { value: Json | undefined; field?: Shape | null }): ReactNode {
  if (value == null || value === "") return <Faint>Nothing</Faint>;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (isNumber(value))
    return <span className="number">{field?.currency ? showMoney(value, field.currency) : String(value)}</span>;
  if (typeof value === "string") {
    if (field?.type === "file" || use(KnownFiles).includes(value)) return <FileLink id={value} />;
    if (field?.type === "person") return <span className="typed-text">{nameOf(value)}</span>;
    if (use(ByModel) && MARKUP.test(value)) return <Markdown text={value} />;
    if (value.length > LONG_TEXT && !use(Unfolded)) return <LongText text={value} />;
    const isDate = field?.type ? field.type === "date" : MOMENT.test(value);
    if (isDate) return <span title={value}>{showDate(value, use(TimeZone))}</span>;
    return <span className={NUMBER_AS_TEXT.test(value) ? "typed-text number" : "typed-text"}>{value}</span>;
  }
  if (Array.isArray(value) && value.length && field?.type === "choice")
    return <span className="typed-text">{value.filter((option) => typeof option === "string").join(", ")}</span>;
  if (Array.isArray(value)) return value.length ? <Items items={value} shape={field?.items} /> : <Faint>None</Faint>;
  return Object.keys(value).length ? <Keys object={value} shape={field} /> : <Faint>Nothing</Faint>;
}

function LongText({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const start = text.slice(0, FOLDED_TEXT).replace(/\p{Surrogate}$/u, "");
  return (
    <>
      <div className="typed-text">{whole ? text : `${start}…`}</div>
      <Button variant="light" size="xs" my={4} aria-expanded={whole} onClick={() => setWhole(!whole)}>
        {whole ? "Show less" : `Show all ${plural(text.length, "character")}`}
      </Button>
    </>
  );
}

export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {facts.map(([label, value], index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Keys({ object, shape }: { object: JsonObject; shape?: Shape | null }) {
  const [entries, more] = useFirst(Object.entries(object), 50);
  const facts = entries.map(([name, value]): [string, ReactNode] => {
    const field = fieldOf(shape, name);
    return [labelOf(field), <ValueView key={name} value={value} field={field} />];
  });
  return (
    <>
      <Facts facts={facts} />
      {more}
    </>
  );
}

function Items({ items, shape }: { items: Json[]; shape?: Shape | null }) {
  const [first, more] = useFirst(items, 20);
  const rows = first.filter(isObject);
  const names = new Set(rows.flatMap((row) => Object.keys(row)));
  const declared = shape?.fields?.map(({ name }) => name).filter((name) => names.has(name)) ?? [];
  const columns = [...new Set([...declared, ...names])].map((name) => fieldOf(shape, name));
  const totals = totalledColumns(shape).flatMap((column): Total[] => {
    const total = names.has(column.name) ? columnTotal(items, column.name) : undefined;
    return total === undefined ? [] : [{ column, shown: <ValueView value={total} field={column} /> }];
  });
  const totalLabel = first.length < items.length ? `Total of all ${items.length}` : "Total";
  const isFlat = rows.every((row) => !Object.values(row).some(isObject));
  const isTable = rows.length === first.length && isFlat && columns.length > 0 && columns.length <= MOST_COLUMNS;
  const list = (
    <>
      <ol className="value-list">
        {first.map((item, index) => (
          <li key={index}>
            <ValueView value={item} field={shape} />
          </li>
        ))}
      </ol>
      {totals.map(({ column, shown }) => (
        <div key={column.name} className="value-total">
          <span>{totals.length > 1 ? `${totalLabel}: ${labelOf(column)}` : totalLabel}</span> {shown}
        </div>
      ))}
    </>
  );
  return (
    <>
      {isTable ? <Rows {...{ rows, columns, totals, totalLabel }} stacked={list} /> : list}
      {more}
    </>
  );
}

interface Total {
  column: NamedShape;
  shown: ReactNode;
}

interface RowsProps {
  rows: JsonObject[];
  columns: NamedShape[];
  totals: Total[];
  totalLabel: string;
  stacked: ReactNode;
}

/** A table that is too wide is stacked, since nobody looks for a column that is out of sight. */
function Rows({ rows, columns, totals, totalLabel, stacked }: RowsProps) {
  const [box, fits] = useFits();
  const cells = (
    Cell: ComponentType<{ ta?: "end"; children: ReactNode }>,
    content: (column: NamedShape, index: number) => ReactNode,
  ) =>
    columns.map((column, index) => (
      <Cell key={column.name} ta={column.type === "number" ? "end" : undefined}>
        {content(column, index)}
      </Cell>
    ));
  const foot = (column: NamedShape, index: number) => (
    <>
      {index === 0 && `${totalLabel} `}
      {totals.find((total) => total.column === column)?.shown}
    </>
  );
  return (
    <div ref={box} className="value-table">
      {fits ? (
        <Table withTableBorder fz="inherit" verticalSpacing={4}>
          <Table.Thead>
            <Table.Tr>{cells(Table.Th, labelOf)}</Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((row, index) => (
              <Table.Tr key={index}>
                {cells(Table.Td, (column) => (
                  <ValueView value={own(row, column.name)} field={column} />
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
          {totals.length > 0 && (
            <Table.Tfoot>
              <Table.Tr>{cells(Table.Td, foot)}</Table.Tr>
            </Table.Tfoot>
          )}
        </Table>
      ) : (
        stacked
      )}
    </div>
  );
}
