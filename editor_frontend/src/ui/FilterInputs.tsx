/** Inputs that keep a list's filters in its URL. */
import { Chip, NativeSelect, SegmentedControl } from "@mantine/core";
import { useFilters } from "./filters";
import { SearchBox } from "./SearchBox";

export function FilterChip({ name, children }: { name: string; children: string }) {
  const filters = useFilters();
  return (
    <Chip variant="outline" checked={!!filters.get(name)} onChange={(on) => filters.set(name, on ? "true" : null)}>
      {children}
    </Chip>
  );
}

/** `tabs` has the label of each value, and "" is no filter. With `alone`, it stands in a column and is not stretched. */
export function FilterTabs({ name, tabs, alone }: { name: string; tabs: Record<string, string>; alone?: boolean }) {
  const filters = useFilters();
  return (
    <SegmentedControl
      aria-label="Show"
      style={alone ? { alignSelf: "flex-start" } : undefined}
      data={Object.entries(tabs).map(([value, label]) => ({ value, label }))}
      value={Object.hasOwn(tabs, filters.get(name)) ? filters.get(name) : ""}
      onChange={(next) => filters.set(name, next)}
    />
  );
}

export const ArchivedTabs = () => <FilterTabs name="archived" tabs={{ "": "In use", true: "Archived" }} />;

export function FilterSearch(props: { label: string; placeholder?: string }) {
  const filters = useFilters();
  return <SearchBox {...props} initial={filters.get("q")} onSearch={(text) => filters.set("q", text)} />;
}

type FlowProps = { flows: { value: string; label: string }[]; w?: number; maw?: number };

export function FlowFilter({ flows, ...size }: FlowProps) {
  const data = [{ value: "", label: "All flows" }, ...flows];
  return <NativeSelect aria-label="Flow" data={data} {...size} {...useFilters().field("flow")} />;
}
