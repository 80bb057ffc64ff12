import { Box, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { versionQuery } from "../api/flows";
import type { Json } from "../api/json";
import type { AuditRecord, Schemas } from "../api/schema";
import { Changes } from "../changes/Changes";
import { comparisonQuery } from "../changes/comparison";
import { ExactChanges } from "../changes/ExactChanges";
import { type Rule, ruleInWords } from "../rules/wording";
import { namesOf } from "../ui/names";
import { Sentences } from "../ui/Sentences";
import { Pending } from "../ui/States";
import { Subheading } from "../ui/text";
import { Unfolded } from "../ui/useFirst";
import { ValueView } from "../ui/ValueView";

/** Keys that tie a record to others, and tell a reader nothing. */
const isReference = (key: string) => /^(step|seq|hash)$|Id$/.test(key);

const CARD_WORDS: Record<string, string> = { label: "step", value: "answer" };

/** A rule is shown as its sentence, never as its settings. */
function inWords(action: string, key: string, value: Json): Json {
  if (action.endsWith(".rules-changed") && Array.isArray(value))
    return (value as unknown as Rule[]).map((rule) => `${rule.name}: ${ruleInWords(rule)}`);
  if (action === "run.call-approved" && key === "rules")
    return (value as unknown as Schemas["RuleKept"][]).map(
      ({ rule, title, approvals }) => `${rule} (${title}): approved by ${namesOf(approvals.map(({ by }) => by))}`,
    );
  return value;
}

export function RecordDetails({ record: { action, flowId, details } }: { record: AuditRecord }) {
  const entries = Object.entries(details).map(([key, value]): [string, Json] => [key, inWords(action, key, value)]);
  const references = entries.filter(([key]) => isReference(key));
  const facts = entries
    .filter(([key]) => !isReference(key))
    .map(([key, value]) => [(action.startsWith("checkpoint.") && CARD_WORDS[key]) || key, value] as const);
  const after = Number(details.version);
  return (
    <Stack className="nested" mt="xs" gap="xs">
      {flowId && action === "flow.saved" && after > 1 && (
        <VersionChanges kind="flow" id={flowId} before={after - 1} after={after} />
      )}
      <Unfolded value={Infinity}>{facts.length > 0 && <ValueView value={Object.fromEntries(facts)} />}</Unfolded>
      {references.length > 0 && (
        <details>
          <summary>References</summary>
          <ValueView value={Object.fromEntries(references)} />
        </details>
      )}
    </Stack>
  );
}

/** What a publish changed. It is fetched after the log's page, so that the page does not wait for it. */
export function PublishedChanges({ record: { action, target, details } }: { record: AuditRecord }) {
  const [kind = "", verb] = action.split(".");
  if (verb !== "published" || !details.replaces) return null;
  return (
    <Box className="nested" mt="xs">
      {Array.isArray(details.weakens) && (
        <Box mb="xs">
          <Subheading c="red">It asks for less approval</Subheading>
          <Sentences sentences={details.weakens as string[]} />
        </Box>
      )}
      <VersionChanges kind={kind} id={target} before={Number(details.replaces)} after={Number(details.version)} />
    </Box>
  );
}

function VersionChanges({ kind, id, before, after }: { kind: string; id: string; before: number; after: number }) {
  const older = useQuery(versionQuery(id, before, kind));
  const newer = useQuery(versionQuery(id, after, kind));
  const comparison = useQuery({
    ...comparisonQuery(older.data?.definition, kind === "flow" ? newer.data?.definition : undefined),
    staleTime: Infinity,
  });
  if (!older.data || !newer.data) return <Pending query={older.data ? newer : older} />;
  return (
    <div>
      <Subheading>Changes since version {before}</Subheading>
      {kind !== "flow" ? (
        <ExactChanges before={older.data.definition} after={newer.data.definition} />
      ) : comparison.data ? (
        <Changes comparison={comparison.data} />
      ) : (
        <Pending query={comparison} />
      )}
    </div>
  );
}
