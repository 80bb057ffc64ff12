import { Group, Pill } from "@mantine/core";
import { ListFilter } from "lucide-react";
import { useState } from "react";
import { api, withQuery } from "../api/client";
import { type Json, isObject, parseJson, stringifyJson } from "../api/json";
import { type DataTable, columnNamed } from "../api/tables";
import { type Verb, takesValue, verbWords, verbsFor } from "../flow/conditions";
import { labelOf } from "../flow/format";
import { readMoney } from "../flow/numbers";
import { SecondaryButton } from "../ui/buttons";
import { Choose } from "../ui/Choose";
import { FilterSearch } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { SingleInput } from "../ui/form/SingleInput";
import { ActionDialog } from "../ui/FormDialog";
import { ValueView } from "../ui/ValueView";

interface Condition {
  column: string;
  operator: Verb;
  value?: Json;
}

/** An address can hold anything. The server says what is wrong with it, and "Show all rows" clears it. */
function conditionsIn(text: string): Condition[] {
  try {
    const given = parseJson(text);
    return Array.isArray(given) && given.every(isObject) ? (given as unknown as Condition[]) : [];
  } catch {
    return [];
  }
}

function FilterDialog({
  table,
  onAdd,
  onClose,
}: {
  table: DataTable;
  onAdd: (added: Condition) => void;
  onClose: () => void;
}) {
  const [name, setName] = useState(table.key);
  const [chosen, setChosen] = useState<Verb>();
  const [typed, setTyped] = useState<Json>(null);
  const column = columnNamed(table, name) ?? { name, type: "text" as const };
  const verbs = verbsFor(column.several ? "list" : column.type);
  const operator = chosen && verbs.includes(chosen) ? chosen : (verbs[0] ?? "exists");
  const add = async () => {
    const value = column.type === "number" && typeof typed === "string" ? (readMoney(typed) ?? typed) : typed;
    const added = { column: name, operator, ...(takesValue(operator) && { value }) };
    // Tried first, so that a value that does not fit is refused here, where it can be mended.
    await api.get(withQuery(`tables/${table.id}/rows/`, { where: stringifyJson([added]), limit: 1 }));
    onAdd(added);
  };
  return (
    <ActionDialog
      title="Filter the rows"
      action="Filter"
      ready={typed !== null || !takesValue(operator)}
      call={add}
      onClose={onClose}
    >
      <Choose
        label="Column"
        value={name}
        choices={table.columns.map((each) => [each.name, labelOf(each)])}
        onChange={(next) => {
          setName(next);
          setTyped(null);
        }}
      />
      <Choose
        label="Comparison"
        value={operator}
        choices={verbs.map((verb) => [verb, verbWords(verb, column.type)])}
        onChange={setChosen}
      />
      {takesValue(operator) && (
        <SingleInput
          field={{
            type: column.type === "list" ? "text" : column.type,
            options: column.options,
            currency: column.currency,
          }}
          label="Compared with"
          value={typed}
          onChange={setTyped}
        />
      )}
    </ActionDialog>
  );
}

export function RowFilters({ table }: { table: DataTable }) {
  const filters = useFilters();
  const [isAdding, setAdding] = useState(false);
  const conditions = conditionsIn(filters.get("where"));
  const store = (next: Condition[]) => filters.set("where", next.length ? stringifyJson(next) : null);
  return (
    <Group gap="xs">
      <FilterSearch label="Search the rows" />
      {conditions.map(({ column: name, operator, value }, index) => {
        const column = columnNamed(table, name);
        const start = `${column ? labelOf(column) : "A column"} ${verbWords(operator, column?.type)}`;
        return (
          <Pill
            key={index}
            size="lg"
            fz="sm"
            bg="var(--mantine-primary-color-light)"
            withRemoveButton
            removeButtonProps={{ "aria-label": `Remove the filter ${start}`, "aria-hidden": false, tabIndex: 0 }}
            onRemove={() => store(conditions.toSpliced(index, 1))}
          >
            {start} {takesValue(operator) && <ValueView value={value} field={column} />}
          </Pill>
        );
      })}
      <SecondaryButton leftSection={<ListFilter size={16} />} onClick={() => setAdding(true)}>
        Add a filter
      </SecondaryButton>
      {isAdding && (
        <FilterDialog table={table} onAdd={(added) => store([...conditions, added])} onClose={() => setAdding(false)} />
      )}
    </Group>
  );
}
