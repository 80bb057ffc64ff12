import { Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { api } from "../api/client";
import { useMay } from "../api/people";
import type { Schemas } from "../api/schema";
import { writeFlow } from "../flow/reading";
import { Pending } from "../ui/States";
import { Note } from "../ui/text";
import { useEditor } from "./context";

const MakeRule = lazy(async () => ({ default: (await import("../rules/MakeRule")).MakeRule }));

/** What guards each call and ending of the flow that is being edited, in sentences. */
export function Safeguards() {
  const { flow, problems } = useEditor();
  const definition = writeFlow(flow);
  const query = useQuery({
    queryKey: ["safeguards", definition],
    queryFn: ({ signal }) => api.post<{ results: Schemas["Safeguard"][] }>("safeguards/", { definition }, { signal }),
    gcTime: 0,
  });
  const safeguards = query.data?.results;
  const isAdmin = useMay().admin;
  if (!safeguards) return <Pending query={query} />;
  if (!safeguards.length) {
    const hasErrors = problems.some(({ severity }) => severity === "error");
    return (
      <Note>
        {hasErrors ? "They can be told once the flow’s problems are fixed." : "There is nothing to guard yet."}
      </Note>
    );
  }
  return (
    <Stack component="ul" className="plain-list" gap="sm" aria-label="Safeguards">
      {safeguards.map((safeguard, index) => (
        <Group component="li" key={`${index} ${safeguard.text}`} gap="xs" justify="space-between">
          <Text size="sm" flex="1 1 260px">
            {safeguard.text}
          </Text>
          <Suspense>{isAdmin && safeguard.rule && <MakeRule safeguard={safeguard} />}</Suspense>
        </Group>
      ))}
    </Stack>
  );
}
