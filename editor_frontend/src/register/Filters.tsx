import { Autocomplete, Button, Group, Select, TextInput } from "@mantine/core";
import { X } from "lucide-react";
import { useState } from "react";
import { isNumber, type Json } from "../api/json";
import { useDirectory } from "../api/people";
import { verbWords } from "../flow/conditions";
import { isDay } from "../flow/format";
import { readMoney } from "../flow/numbers";
import { AddButton } from "../ui/buttons";
import { Choose } from "../ui/Choose";
import { FormDialog } from "../ui/FormDialog";
import { personOptions } from "../ui/names";
import { NumberInput } from "../ui/NumberInput";
import { STATUSES, useView, type Column, type Filter, type Operator } from "./register";
import { filterInWords, needsValue, operatorsFor } from "./wording";

export function Filters({ columns }: { columns: Column[] }) {
  const { filters, setFilters } = useView();
  const [adding, setAdding] = useState(false);
  return (
    <Group gap="xs">
      {filters.map((filter, place) => {
        const words = filterInWords(
          filter,
          columns.find(({ key }) => key === filter.column),
        );
        return (
          <Button
            key={place}
            variant="light"
            size="compact-sm"
            maw="100%"
            rightSection={<X size={14} />}
            aria-label={`Remove the filter: ${words}`}
            onClick={() => setFilters(filters.filter((other) => other !== filter))}
          >
            {words}
          </Button>
        );
      })}
      <AddButton onClick={() => setAdding(true)}>Add a filter</AddButton>
      {adding && (
        <FilterDialog
          columns={columns}
          onAdd={(filter) => setFilters([...filters, filter])}
          onClose={() => setAdding(false)}
        />
      )}
    </Group>
  );
}

function blankFilter(column: Column): Filter {
  const value = column.type === "boolean" ? true : column.key === "$status" ? "completed" : undefined;
  return { column: column.key, operator: operatorsFor(column)[0] as Operator, value };
}

interface DialogProps {
  columns: Column[];
  onAdd: (filter: Filter) => void;
  onClose: () => void;
}

function FilterDialog({ columns, onAdd, onClose }: DialogProps) {
  const named = (key: string) => columns.find((column) => column.key === key) as Column;
  const [filter, setFilter] = useState(() => blankFilter(columns.find(({ builtIn }) => !builtIn) ?? named("$sent")));
  const column = named(filter.column);
  const { operator, value } = filter;
  const isGiven = column.type === "date" ? typeof value === "string" && isDay(value) : value != null && value !== "";
  const mutate = () => {
    onAdd(needsValue(operator) ? filter : { column: column.key, operator });
    onClose();
  };
  return (
    <FormDialog
      title="Add a filter"
      action="Filter"
      ready={isGiven || !needsValue(operator)}
      mutation={{ mutate, isPending: false, error: null }}
      onClose={onClose}
    >
      <Choose
        label="Column"
        value={column.key}
        choices={columns.map(({ key, label }) => [key, label])}
        onChange={(key) => setFilter(blankFilter(named(key)))}
      />
      <Choose
        label="Comparison"
        value={operator}
        choices={operatorsFor(column).map((choice) => [choice, verbWords(choice, column.type)])}
        onChange={(next) => setFilter({ ...filter, operator: next })}
      />
      {needsValue(operator) && (
        <ValueInput
          key={column.key}
          column={column}
          operator={operator}
          value={value}
          onChange={(next) => setFilter({ ...filter, value: next })}
        />
      )}
    </FormDialog>
  );
}

interface ValueProps {
  column: Column;
  operator: Operator;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
}

function ValueInput({ column, operator, value, onChange }: ValueProps) {
  const people = useDirectory().data?.people ?? [];
  const input = { label: "Value", onChange };
  const text = typeof value === "string" ? value : "";
  if (column.key === "$status") return <Choose {...input} value={text} choices={Object.entries(STATUSES)} />;
  if (column.type === "boolean")
    return (
      <Choose
        {...input}
        value={value}
        choices={[
          [true, "Yes"],
          [false, "No"],
        ]}
      />
    );
  if (column.type === "date")
    return <TextInput {...input} type="date" value={text} onChange={(event) => onChange(event.currentTarget.value)} />;
  if (column.type === "number") {
    const money = column.currency ? { unit: column.currency, read: readMoney } : {};
    return <NumberInput {...input} {...money} value={isNumber(value) ? value : undefined} />;
  }
  if (column.type === "person" && operator !== "contains")
    return <Select {...input} searchable data={personOptions(text ? [...people, text] : people)} value={text} />;
  // Earlier versions may have had other choices, so any text can be typed.
  return <Autocomplete {...input} data={column.options} value={text} />;
}
