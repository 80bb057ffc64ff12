import { Checkbox, Group, Paper, Stack, TagsInput, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client";
import type { Field } from "../api/language";
import { invalidate } from "../api/queries";
import type { DataTable } from "../api/tables";
import { CURRENCIES, KEY_TYPES, TEXT_FORMATS, TYPE_WORDS, homeCurrency } from "../flow/fieldKinds";
import { labelOf } from "../flow/format";
import { keyFrom, uniqueName } from "../flow/names";
import { createNamed } from "../library/creation";
import { AddButton, MoveButtons, RowButton } from "../ui/buttons";
import { Choose } from "../ui/Choose";
import { ActionDialog } from "../ui/FormDialog";
import { NumberInput } from "../ui/NumberInput";

const KINDS = ["text", "money", "number", "date", "choice", "boolean", "person", "file"] as const;

const NARROW = { flex: "1 1 130px", maw: 200 };

/** A new column has no `name` until it is saved. */
type Column = Omit<Field, "name"> & { name?: string; id: number };

function ofKind({ id, name, label, help, required }: Column, kind: keyof typeof TYPE_WORDS, currency: string): Column {
  const type = (kind === "money" ? "number" : kind) as Field["type"];
  return { id, name, label, help, required, type, ...(kind === "money" && { currency }) };
}

function Details({ column, set }: { column: Column; set: (changes: Partial<Column>) => void }) {
  if (column.type === "text")
    return (
      <Choose
        label="Kind of text"
        value={column.format ?? undefined}
        choices={TEXT_FORMATS}
        onChange={(format) => set({ format })}
      />
    );
  if (column.type === "choice")
    return (
      <TagsInput
        label="Choices"
        placeholder="Type one, then press Enter"
        flex="1 1 260px"
        splitChars={[]}
        value={column.options ?? []}
        onChange={(options) => set({ options })}
      />
    );
  if (column.type !== "number") return null;
  return (
    <>
      {column.currency && (
        <Choose
          {...NARROW}
          label="Currency"
          value={column.currency}
          choices={CURRENCIES}
          onChange={(currency) => set({ currency })}
        />
      )}
      <NumberInput
        {...NARROW}
        label="Lowest value"
        placeholder={column.currency ? "0" : "No limit"}
        value={typeof column.min === "string" ? undefined : (column.min ?? undefined)}
        onChange={(min) => set({ min })}
      />
    </>
  );
}

/** The name of a saved column stays whatever its label becomes, since flows and other systems know it by that. */
function named(columns: Column[], former: Field[]): Field[] {
  const taken = new Set(former.map(({ name }) => name));
  return columns.map(({ id, ...column }) => {
    const name = column.name ?? uniqueName(keyFrom(column.label ?? "", "column"), (candidate) => taken.has(candidate));
    taken.add(name);
    return { ...column, name, label: column.label?.trim() };
  });
}

/** Makes a table, or changes the name and the columns of one. */
export function ColumnsDialog({ table: given, onClose }: { table?: DataTable; onClose: () => void }) {
  // As it was when the dialog opened, so that the server refuses to undo a colleague's change.
  const [table] = useState(given);
  const [, navigate] = useLocation();
  const [name, setName] = useInputState(table?.name ?? "");
  const [columns, setColumns] = useState<Column[]>(
    () => table?.columns.map((column, id) => ({ ...column, label: labelOf(column), id })) ?? [{ id: 0, type: "text" }],
  );
  const [keyId, setKeyId] = useState(columns.find((column) => table && column.name === table.key)?.id ?? 0);
  const [addedId, setAddedId] = useState(-1);
  const currency = columns.find((column) => column.currency)?.currency ?? homeCurrency();
  const titleOf = (column: Column) => column.label?.trim() || `Column ${columns.indexOf(column) + 1}`;
  const keys = columns.filter(({ type, several }) => KEY_TYPES.includes(type) && !several);
  const isTwice = (column: Column) =>
    columns.find((other) => titleOf(other).toLowerCase() === titleOf(column).toLowerCase()) !== column;
  const isReady =
    !!name.trim() &&
    columns.every((column) => column.label?.trim() && !isTwice(column)) &&
    keys.some(({ id }) => id === keyId);

  const save = async () => {
    const required = columns.map((column) => ({ ...column, required: column.id === keyId || !!column.required }));
    const fields = named(required, table?.columns ?? []);
    const body = {
      name: name.trim(),
      columns: fields,
      key: fields[columns.findIndex(({ id }) => id === keyId)]?.name ?? "",
    };
    if (table) await api.patch(`tables/${table.id}/`, { ...body, revision: table.revision });
    else navigate(`/tables/${(await createNamed("tables/", body.name, (id) => ({ id, ...body }))).id}/`);
    await invalidate(["tables"], ["table"]);
  };
  const add = () => {
    const id = Math.max(addedId, ...columns.map((column) => column.id)) + 1;
    // In a table that has rows, they would all lack it.
    setColumns([...columns, { id, type: "text", required: !table }]);
    setAddedId(id);
  };

  return (
    <ActionDialog
      title={table ? "Name and columns" : "New table"}
      action={table ? "Save" : "Create"}
      size="xl"
      ready={isReady}
      call={save}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="Team budgets"
        data-autofocus
        maxLength={200}
        value={name}
        onChange={setName}
      />
      {columns.map((column, index) => {
        const title = titleOf(column);
        const replace = (next: Column) => setColumns(columns.with(index, next));
        const kind: keyof typeof TYPE_WORDS = column.currency ? "money" : column.type;
        return (
          <Paper key={column.id} withBorder p="xs" role="group" aria-label={`Column ${index + 1}`}>
            <Stack gap="xs">
              <Group gap="xs" align="flex-start">
                <TextInput
                  label="Column name"
                  flex="1 1 180px"
                  maxLength={200}
                  autoFocus={column.id === addedId}
                  error={isTwice(column) && "Another column has this name."}
                  value={column.label ?? ""}
                  onChange={(event) => replace({ ...column, label: event.currentTarget.value })}
                />
                <Choose
                  label="Type"
                  value={kind}
                  choices={[...new Set([...KINDS, kind])].map((each) => [each, TYPE_WORDS[each]])}
                  onChange={(next) => replace(ofKind(column, next, currency))}
                />
                <Details column={column} set={(changes) => replace({ ...column, ...changes })} />
              </Group>
              <Group gap={2}>
                <Checkbox
                  label="Must be filled in"
                  mr="auto"
                  disabled={column.id === keyId}
                  checked={column.id === keyId || !!column.required}
                  onChange={() => replace({ ...column, required: !column.required })}
                />
                <MoveButtons
                  up={`Move ${title} up`}
                  down={`Move ${title} down`}
                  index={index}
                  count={columns.length}
                  onSwap={(other) => setColumns(columns.with(index, columns[other] as Column).with(other, column))}
                />
                <RowButton
                  icon={Trash2}
                  label={`Remove ${title}`}
                  disabled={column.id === keyId}
                  onClick={() => setColumns(columns.toSpliced(index, 1))}
                />
              </Group>
            </Stack>
          </Paper>
        );
      })}
      <AddButton onClick={add}>Add a column</AddButton>
      <Choose
        label="Key column"
        description="No two rows have the same value in it, and flows find a row by it. It stays once the table has rows."
        error={
          keys.some(({ id }) => id === keyId)
            ? undefined
            : "Choose a column of text, numbers, dates, choices or people."
        }
        value={keyId}
        choices={keys.map((column) => [column.id, titleOf(column)])}
        onChange={setKeyId}
      />
    </ActionDialog>
  );
}
