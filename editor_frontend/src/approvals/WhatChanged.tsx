import { Box, Button, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import type { Json } from "../api/json";
import type { Schemas } from "../api/schema";
import { Changes } from "../changes/Changes";
import { comparisonQuery } from "../changes/comparison";
import { Pending } from "../ui/States";
import { ValueView } from "../ui/ValueView";
import { differences } from "./differences";

export function WhatChanged({ id }: { id: string }) {
  const request = useQuery({
    queryKey: ["publish-request", id],
    queryFn: () => api.get<Schemas["PublishRequestDetail"]>(`publish-requests/${id}/`),
    staleTime: Infinity,
  });
  const { kind, replaces, before, after } = request.data ?? {};
  const hasSentences = kind === "flow" && !!replaces;
  const comparison = useQuery({ ...comparisonQuery(before, after), enabled: hasSentences });
  const [inFull, setInFull] = useState(false);
  if (!request.data) return <Pending query={request} />;
  return (
    <Stack gap="xs">
      <Text size="sm" fw={600}>
        {replaces ? `Changes since version ${replaces}` : `This ${kind} has not been published before`}
      </Text>
      {hasSentences && (comparison.data ? <Changes comparison={comparison.data} /> : <Pending query={comparison} />)}
      {kind === "flow" && (
        <Button variant="default" size="xs" mr="auto" aria-expanded={inFull} onClick={() => setInFull(!inFull)}>
          {inFull ? "Hide the exact settings" : "Show the exact settings"}
        </Button>
      )}
      {(inFull || kind !== "flow") &&
        differences(before ?? null, after ?? null).map((one, index) => (
          <Box key={index}>
            <Text size="sm" fw={600}>
              {one.label}
            </Text>
            <SimpleGrid cols={{ base: 1, xs: replaces ? 2 : 1 }} spacing="xs">
              {replaces && <Side title="Before" value={one.before} />}
              <Side title={replaces ? "After" : ""} value={one.after} />
            </SimpleGrid>
          </Box>
        ))}
    </Stack>
  );
}

function Side({ title, value }: { title: string; value: Json | undefined }) {
  return (
    <Box fz="sm" miw={0}>
      <Text size="xs" c="dimmed">
        {title}
      </Text>
      {value === undefined ? "Not there" : <ValueView value={value} />}
    </Box>
  );
}
