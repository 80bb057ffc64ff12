import { Box, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allFlowsQuery } from "../api/flows";
import type { Card } from "../api/schema";
import { FilterSearch, FlowFilter } from "../ui/FilterInputs";

/** `cards` may come from flows that this person cannot list. */
export function CardFilters({ cards = [], children }: { cards?: Card[]; children?: ReactNode }) {
  const listed = useQuery(allFlowsQuery).data ?? [];
  const flows = new Map([
    ...cards.map((card) => [card.flowId, card.flowName] as const),
    ...listed.map((flow) => [flow.id, flow.name] as const),
  ]);
  return (
    <Group gap="xs">
      <Box flex="1 1 150px">
        <FilterSearch label="Search cards" />
      </Box>
      <FlowFilter maw={160} flows={[...flows].map(([value, label]) => ({ value, label }))} />
      {children}
    </Group>
  );
}
