import { Stack, Text } from "@mantine/core";
import { useFlowChoices } from "../api/flows";
import { type JsonObject, own } from "../api/json";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { Schemas } from "../api/schema";
import { type DataTable, type TableRow, columnNamed, rowPath } from "../api/tables";
import { labelOf, showTime } from "../flow/format";
import { nameOf } from "../ui/names";
import { PagedList } from "../ui/PagedList";
import { Caption, Faint, InlineLink, Note } from "../ui/text";
import { Facts, ValueView } from "../ui/ValueView";

type Change = Schemas["RowChange"];

const DEEDS: Record<Change["kind"], string> = {
  added: "Added",
  changed: "Changed",
  deleted: "Deleted",
  held: "Set aside",
  released: "Given back",
  kept: "Taken for good",
};

/** Each column that differs, with what it was before. */
export function Differences({
  table,
  before,
  after,
}: {
  table: DataTable;
  before?: JsonObject | null;
  after: JsonObject;
}) {
  const facts = Object.keys({ ...before, ...after }).map((name): Parameters<typeof Facts>[0]["facts"][number] => {
    const column = columnNamed(table, name) ?? { name, type: null };
    const was = own(before ?? {}, name);
    return [
      labelOf(column),
      <>
        <ValueView value={own(after, name)} field={column} />
        {was !== undefined && (
          <Faint>
            {" "}
            (was <ValueView value={was} field={column} />)
          </Faint>
        )}
      </>,
    ];
  });
  return <Facts facts={facts} />;
}

export function RowHistory({ table, row }: { table: DataTable; row: TableRow }) {
  const changes = usePaged<Change>(["table", table.id, "history"], `${rowPath(table, row)}history/`);
  const flows = useFlowChoices();
  const may = useMay();
  const who = ({ by, runId, flow }: Change) => {
    const name = flows.find(({ value }) => value === flow)?.label;
    const run = name ? `a run of “${name}”` : "a run";
    if (!runId) return by && `by ${nameOf(by)}`;
    return (
      <>
        {by ? `by ${nameOf(by)}, for ` : "by "}
        {may.inspect ? <InlineLink href={`/runs/${runId}/`}>{run}</InlineLink> : run}
      </>
    );
  };
  return (
    <Stack>
      <PagedList query={changes} empty={<Note p="md">Nothing is on record.</Note>}>
        {(all) => (
          <Stack component="ol" className="plain-list" aria-label="Changes, newest first">
            {all.map((change, index) => (
              <li key={index}>
                <Text size="sm" fw={600}>
                  {DEEDS[change.kind]} {who(change)}
                </Text>
                <Caption>{showTime(change.at)}</Caption>
                {change.erased ? (
                  <Note>Its values were erased.</Note>
                ) : (
                  <Differences table={table} before={change.before} after={{ ...change.amounts, ...change.after }} />
                )}
              </li>
            ))}
          </Stack>
        )}
      </PagedList>
    </Stack>
  );
}
