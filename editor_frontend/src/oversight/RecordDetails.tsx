import { Box, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { versionQuery } from "../api/flows";
import type { AuditRecord } from "../api/schema";
import { Changes } from "../changes/Changes";
import { comparisonQuery } from "../changes/comparison";
import { Pending } from "../ui/States";
import { ValueView } from "../ui/ValueView";

/** Keys that tie a record to others, and tell a reader nothing. */
const isReference = (key: string) => /^(step|seq|hash)$|Id$/.test(key);

const CARD_WORDS: Record<string, string> = { label: "step", value: "answer" };

export function RecordDetails({ record: { action, flowId, details } }: { record: AuditRecord }) {
  const entries = Object.entries(details);
  const references = entries.filter(([key]) => isReference(key));
  const facts = entries
    .filter(([key]) => !isReference(key))
    .map(([key, value]) => [(action.startsWith("checkpoint.") && CARD_WORDS[key]) || key, value] as const);
  const after = Number(details.version);
  return (
    <Stack className="nested" mt="xs" gap="xs">
      {flowId && action === "flow.saved" && after > 1 && (
        <FlowChanges flowId={flowId} before={after - 1} after={after} />
      )}
      {facts.length > 0 && <ValueView value={Object.fromEntries(facts)} />}
      {references.length > 0 && (
        <details>
          <summary>References</summary>
          <ValueView value={Object.fromEntries(references)} />
        </details>
      )}
    </Stack>
  );
}

/** What a publish changed. It is read after the log's page, which so does not wait for it. */
export function PublishedChanges({ record: { action, flowId, details } }: { record: AuditRecord }) {
  if (action !== "flow.published" || !flowId || !details.replaces) return null;
  return (
    <Box className="nested" mt="xs">
      <FlowChanges flowId={flowId} before={Number(details.replaces)} after={Number(details.version)} />
    </Box>
  );
}

function FlowChanges({ flowId, before, after }: { flowId: string; before: number; after: number }) {
  const older = useQuery(versionQuery(flowId, before));
  const newer = useQuery(versionQuery(flowId, after));
  const comparison = useQuery({
    ...comparisonQuery(older.data?.definition, newer.data?.definition),
    staleTime: Infinity,
  });
  if (!comparison.data) return <Pending query={[older, newer].find((query) => query.error) ?? comparison} />;
  return (
    <div>
      <Text size="sm" fw={600}>
        Changes since version {before}
      </Text>
      <Changes comparison={comparison.data} />
    </div>
  );
}
