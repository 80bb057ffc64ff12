import { useState } from "react";
import { type JsonObject, isObject, own } from "../api/json";
import type { Field } from "../api/language";
import type { Paged } from "../api/paging";
import { useDirectory } from "../api/people";
import type { DataTable, TableRow } from "../api/tables";
import { labelOf, plural } from "../flow/format";
import { type Entered, Grid, type GridColumn } from "../grid/Grid";
import { useFilters } from "../ui/filters";
import { pointerTo } from "../ui/form/draft";
import { randomKey } from "../ui/form/sendingKey";
import { nameOf } from "../ui/names";
import { notifyRefusal } from "../ui/notify";
import { Faint } from "../ui/text";
import { ValueView } from "../ui/ValueView";
import { type Draft, cellText, cellValue, clashesWith, idOf, valuesOf, withValues } from "./drafts";
import { rowName } from "./wording";
import { type Drafts, MOST_DRAFTS } from "./useDrafts";

export const PAGE_SIZE = 200;

/** A row of the grid: a stored one, with or without changes, or a new one. */
interface Line extends Draft {
  stored?: TableRow;
}

export const newDraft = (): Draft => ({ id: `new:${randomKey()}`, typed: {} });

const takesText = ({ type, several }: Field) => !["file", "list", "object"].includes(type) && !several;

/** A changed row shows its other columns as they now are. */
const shownValues = (line: Line): JsonObject => ({ ...line.stored?.values, ...line.typed });

function Cell({ line, column }: { line: Line; column: Field }) {
  const value = own(shownValues(line), column.name);
  const held = own(line.stored?.held ?? {}, column.name);
  if (value == null) return null;
  if (Array.isArray(value))
    return value.every((item) => typeof item === "string") && column.items?.type !== "file"
      ? value.join(", ")
      : plural(value.length, "item");
  if (column.type === "person" && typeof value === "string") return nameOf(value);
  if (isObject(value)) return plural(Object.keys(value).length, "value");
  if (typeof value === "string" && column.type !== "file" && (column.type !== "date" || column.name in line.typed))
    return <bdi>{value.slice(0, 500)}</bdi>;
  return (
    <>
      {held !== undefined && (
        <Faint fz="xs">
          <ValueView value={held} field={column} /> held of{" "}
        </Faint>
      )}
      <ValueView value={value} field={column} />
    </>
  );
}

interface Props {
  table: DataTable;
  rows: Paged<TableRow>;
  edits: Drafts;
  onOpen: (draft: Draft) => void;
}

export function RowsGrid({ table, rows, edits, onOpen }: Props) {
  const filters = useFilters();
  const directory = useDirectory().data;
  const people = new Map(directory?.people.map((name) => [nameOf(name), name]));
  const [blank, setBlank] = useState(newDraft);
  const byId = new Map(edits.drafts.map((draft) => [draft.id, draft]));
  const stored = (rows.data ?? []).map((row): Line => ({
    ...(byId.get(idOf(row)) ?? { id: idOf(row), base: row, typed: {} }),
    stored: row,
  }));
  const added = [...edits.drafts.filter(({ base, id }) => !base && id !== blank.id), ...(table.mayEdit ? [blank] : [])];
  // The end of a long table is out of reach.
  const lines: Line[] = (table.rowCount ?? 0) > PAGE_SIZE ? [...added, ...stored] : [...stored, ...added];

  const enter = ({ row, seen = lines[row], column, cells }: Entered<Line>) => {
    const columns = table.columns.slice(column, column + Math.max(...cells.map((line) => line.length)));
    if (cells.some((line) => line.slice(columns.length).some(Boolean)))
      return notifyRefusal("Nothing was pasted: that has more columns than the table has from this cell on.");
    const untyped = columns.find((candidate) => !takesText(candidate));
    if (untyped) return notifyRefusal(`Nothing was pasted: “${labelOf(untyped)}” is filled in by opening its row.`);
    const changed = cells.map((texts, down): Draft => {
      const target = down ? lines[row + down] : seen;
      // What is pasted on new rows never runs over into stored ones.
      const { stored: shown, ...draft }: Line = target && (seen?.base || !target.base) ? target : newDraft();
      const values = columns.slice(0, texts.length).map((each, across) => {
        const text = texts[across] ?? "";
        return [each.name, (each.type === "person" && people.get(text.trim())) || cellValue(text, each)];
      });
      return withValues(draft, Object.fromEntries(values) as JsonObject, table.columns);
    });
    if (new Set([...byId.keys(), ...changed.map(({ id }) => id)]).size > MOST_DRAFTS)
      return notifyRefusal(`At most ${plural(MOST_DRAFTS, "row")} can be changed at once. Save first, or use Import.`);
    if (changed.some(({ id }) => id === blank.id)) setBlank(newDraft());
    edits.update(changed);
  };

  const columns = table.columns.map((column, index): GridColumn<Line> => {
    const text = (line: Line) => cellText(own(shownValues(line), column.name), column);
    const isWrong = (line: Line) =>
      (edits.refusal?.draftId === line.id &&
        edits.refusal.faults.some(({ at }) => at === pointerTo("", column.name))) ||
      (line.theirs && clashesWith(line, line.theirs).includes(column.name));
    return {
      key: column.name,
      title: labelOf(column),
      text,
      show: (line) =>
        line === blank ? index === 0 && <Faint>Type or paste new rows</Faint> : <Cell line={line} column={column} />,
      isTyped: (line) => takesText(column) && !text(line).includes("\n"),
      mark: (line) => (isWrong(line) ? "wrong" : Object.hasOwn(line.typed, column.name) ? "changed" : undefined),
      choices: column.type === "boolean" ? ["Yes", "No"] : (column.options ?? undefined),
      suggestions: column.type === "person" ? [...people.keys()] : undefined,
      isNumber: column.type === "number",
      isSortable: takesText(column),
    };
  });
  const sort = filters.get("sort");
  return (
    <Grid
      label={`Rows of ${table.name}`}
      columns={columns}
      rows={lines}
      rowKey={({ id }) => id}
      openLabel={(line) => (line === blank ? "Fill in a new row" : `Open ${rowName(table, valuesOf(line))}`)}
      onOpen={({ stored: shown, ...draft }) => onOpen(draft.id === blank.id ? newDraft() : draft)}
      onEnter={table.mayEdit && !edits.save.isPending ? enter : undefined}
      sort={sort ? { columnKey: sort.replace(/^-/, ""), direction: sort.startsWith("-") ? "DESC" : "ASC" } : undefined}
      onSort={(next) => filters.set("sort", next ? `${next.direction === "DESC" ? "-" : ""}${next.columnKey}` : null)}
      onNearEnd={() => rows.hasNextPage && !rows.isFetching && void rows.fetchNextPage()}
    />
  );
}
