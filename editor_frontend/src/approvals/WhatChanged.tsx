import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { Changes } from "../changes/Changes";
import { comparisonQuery } from "../changes/comparison";
import { ExactChanges } from "../changes/ExactChanges";
import { SmallButton } from "../ui/buttons";
import { Pending } from "../ui/States";
import { Subheading } from "../ui/text";

export function useRequestChanges(id: string) {
  const request = useGet<Schemas["PublishRequestDetail"]>(["publish-request", id], `publish-requests/${id}/`, {
    staleTime: Infinity,
  });
  const { kind, before, after } = request.data ?? {};
  const comparison = useQuery({ ...comparisonQuery(before ?? {}, after), enabled: kind === "flow" });
  // Undefined until all that the approver must read has loaded.
  const weakens = kind === "flow" ? comparison.data && (before ? comparison.data.weakens : []) : kind && [];
  return { request, comparison, weakens };
}

export function WhatChanged({ request, comparison }: ReturnType<typeof useRequestChanges>) {
  const { kind, replaces, before, after } = request.data ?? {};
  const hasSentences = kind === "flow";
  const [inFull, setInFull] = useState(false);
  if (!request.data) return <Pending query={request} />;
  return (
    <Stack gap="xs">
      <Subheading>
        {replaces ? `Changes since version ${replaces}` : `This ${kind} has not been published before`}
      </Subheading>
      {hasSentences && (comparison.data ? <Changes comparison={comparison.data} /> : <Pending query={comparison} />)}
      {kind === "flow" && (
        <SmallButton mr="auto" aria-expanded={inFull} onClick={() => setInFull(!inFull)}>
          {inFull ? "Hide the exact settings" : "Show the exact settings"}
        </SmallButton>
      )}
      {(inFull || kind !== "flow") && <ExactChanges before={before ?? null} after={after ?? null} />}
    </Stack>
  );
}
