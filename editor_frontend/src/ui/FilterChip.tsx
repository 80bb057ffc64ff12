import { Chip } from "@mantine/core";
import { useFilters } from "./filters";

export function FilterChip({ name, children }: { name: string; children: string }) {
  const filters = useFilters();
  return (
    <Chip variant="outline" checked={!!filters.get(name)} onChange={(on) => filters.set(name, on ? "true" : null)}>
      {children}
    </Chip>
  );
}
