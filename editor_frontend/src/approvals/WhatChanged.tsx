import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/schema";
import { Changes } from "../changes/Changes";
import { comparisonQuery } from "../changes/comparison";
import { ExactChanges } from "../changes/ExactChanges";
import { Pending } from "../ui/States";

export function WhatChanged({ id }: { id: string }) {
  const request = useQuery({
    queryKey: ["publish-request", id],
    queryFn: () => api.get<Schemas["PublishRequestDetail"]>(`publish-requests/${id}/`),
    staleTime: Infinity,
  });
  const { kind, replaces, before, after } = request.data ?? {};
  const hasSentences = kind === "flow";
  const comparison = useQuery({ ...comparisonQuery(before ?? {}, after), enabled: hasSentences });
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
      {(inFull || kind !== "flow") && <ExactChanges before={before ?? null} after={after ?? null} />}
    </Stack>
  );
}
