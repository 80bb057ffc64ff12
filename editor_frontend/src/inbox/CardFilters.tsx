import { Box, Group, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allFlowsQuery } from "../api/flows";
import type { Card } from "../api/schema";
import { useFilters } from "../ui/filters";
import { SearchBox } from "../ui/SearchBox";

/** `cards` may come from flows that this person cannot list. */
export function CardFilters({ cards = [], children }: { cards?: Card[]; children?: ReactNode }) {
  const filters = useFilters();
  const listed = useQuery(allFlowsQuery).data ?? [];
  const flows = new Map([
    ...cards.map((card) => [card.flowId, card.flowName] as const),
    ...listed.map((flow) => [flow.id, flow.name] as const),
  ]);
  return (
    <Group gap="xs">
      <Box flex="1 1 150px">
        <SearchBox label="Search cards" initial={filters.get("q")} onSearch={(text) => filters.set("q", text)} />
      </Box>
      <NativeSelect
        aria-label="Flow"
        maw={160}
        data={[{ value: "", label: "All flows" }, ...[...flows].map(([value, label]) => ({ value, label }))]}
        {...filters.field("flow")}
      />
      {children}
    </Group>
  );
}
