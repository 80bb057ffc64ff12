import { Alert, Button, Checkbox, Group, Loader, Paper, Progress, Stack, Text } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, mayPass } from "../api/client";
import { invalidate, useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import type { DataTable } from "../api/tables";
import { LeftOutRows } from "../batches/LeftOutRows";
import { AS_FOUND, SheetChoices, lacksColumn, takenBy } from "../batches/SheetChoices";
import { LOCALE, plural, showList } from "../flow/format";
import { BackLink } from "../ui/BackLink";
import { SecondaryButton } from "../ui/buttons";
import { useFilters } from "../ui/filters";
import { FileField } from "../ui/form/FileField";
import { Page } from "../ui/Page";
import { Sentences } from "../ui/Sentences";
import { Failure, Pending } from "../ui/States";
import { Caption, Caution, Note, Subheading } from "../ui/text";
import { useFirst } from "../ui/useFirst";
import { Differences } from "./RowHistory";
import { useTable } from "./useTable";
import { rowName } from "./wording";

type Preview = Schemas["ImportPreview"];
type Job = Schemas["TableImport"];

const POLL_MS = 500;

/** `crypto.randomUUID` exists only on a secure page. */
const randomUuid = () =>
  "00000000-0000-4000-8000-000000000000".replaceAll("0", () =>
    ((crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16).toString(16),
  );

function useImport(table: DataTable, id: string) {
  return useGet<Job>(["import", id], `tables/${table.id}/imports/${id}/`, {
    refetchInterval: ({ state }) => !isOver(state.data) && POLL_MS,
    gcTime: 0,
  });
}

/** Each row is got ready, checked and written. `expected` is how many there are, while the server is still counting. */
function ImportProgress({ job, expected = job?.total ?? 0 }: { job: Job | undefined; expected?: number }) {
  const { status = "staging", total = 0, checked = 0, done = 0 } = job ?? {};
  const [verb, count] =
    status === "staging" ? ["Read", total] : status === "checking" ? ["Checked", checked] : ["Imported", done];
  return (
    <>
      <Progress
        aria-label="Import"
        value={Math.round((100 * (total + checked + done)) / (3 * expected || 1))}
        animated
      />
      <Note>
        {verb} {count.toLocaleString(LOCALE)} of {plural(expected, "row")}.{" "}
        {status === "staging" ? "Nothing is changed yet." : "It goes on if you leave this page."}
      </Note>
    </>
  );
}

function Staging({ table, id, expected }: { table: DataTable; id: string; expected: number }) {
  return <ImportProgress job={useImport(table, id).data} expected={expected} />;
}

const isOver = (job: Job | undefined) => job?.status === "done" || job?.status === "failed";

function Busy({ children }: { children: string }) {
  return (
    <Group gap="xs" role="status" wrap="nowrap">
      <Loader size="xs" />
      <Note>{children}</Note>
    </Group>
  );
}

function Changes({ table, preview }: { table: DataTable; preview: Preview }) {
  const [changes, more] = useFirst(preview.changes, 10);
  const { added, changed, same } = preview;
  return (
    <Stack gap="xs" component="section" aria-label="What would change">
      <Text fw={600}>
        {plural(added, "new row")}, {plural(changed, "changed row")}, and{" "}
        {plural(same, "row that stays", "rows that stay")} the same
      </Text>
      {changes.map(({ row, key, before, after }) => (
        <Paper key={row} withBorder px="sm" pt="xs">
          <Subheading>
            {before ? "Changes" : "Adds"} {rowName(table, { [table.key]: key })}
          </Subheading>
          <Differences table={table} before={before} after={after} />
        </Paper>
      ))}
      {more}
      {added + changed > preview.changes.length && <Caption>Only the first of each kind are listed.</Caption>}
    </Stack>
  );
}

function Previewing({ table, file, onStarted }: { table: DataTable; file: string; onStarted: (id: string) => void }) {
  const [reading, setReading] = useState(AS_FOUND);
  const [agreedTo, setAgreedTo] = useState<Preview>();
  // Sent again after a lost reply, it names the import that is under way and starts no second one.
  const [id] = useState(randomUuid);
  const { taken, ...choices } = reading;
  const asked = { file, ...choices, takeIn: takenBy(taken, "takeIn") };
  const preview = useQuery({
    queryKey: ["import-preview", table.id, asked],
    queryFn: ({ signal }) => api.post<Preview>(`tables/${table.id}/imports/preview/`, asked, { signal }),
    placeholderData: keepPreviousData,
    // What is on the screen is what will be imported, so it must not change by itself.
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  const seen = preview.error ? undefined : preview.data;
  const start = useMutation({
    mutationFn: ({ misfits, digest }: Preview) =>
      api.post<Job>(`tables/${table.id}/imports/`, { ...asked, id, leaveOut: misfits, digest }),
    onSuccess: () => onStarted(id),
    onError: (error) => mayPass(error) || void preview.refetch(),
  });
  const isMatched = !!seen && !seen.fields.some((field) => lacksColumn(field, reading.columns ?? seen.columns));
  const unread = seen?.headers.filter((header) => !Object.values(seen.columns).includes(header)) ?? [];
  const unlisted = seen ? seen.misfitCount - seen.misfits.length : 0;
  return (
    <>
      <SheetChoices reading={reading} onChange={setReading} seen={seen} error={preview.error} />
      <Failure error={preview.error} retry={mayPass(preview.error) ? preview.refetch : undefined} />
      {preview.isFetching && <Busy>Comparing the file with the table. A large file can take a minute.</Busy>}
      {seen && isMatched && (
        <>
          {unread.length > 0 && <Note>These columns of the file are not read: {showList(unread)}.</Note>}
          <Changes table={table} preview={seen} />
          <LeftOutRows rows={seen.leftOut} taken={taken} onChange={(next) => setReading({ ...reading, taken: next })} />
          {seen.warnings.length > 0 && (
            <Caution title="Check these rows. They will be imported as they are">
              <Sentences sentences={seen.warnings.map(({ row, message }) => `Row ${row}: ${message}`)} />
            </Caution>
          )}
          {unlisted > 0 && (
            <Caution>{plural(unlisted, "more row")} cannot be imported either. Mend the file first.</Caution>
          )}
          {seen.misfitCount > 0 && !unlisted && (
            <Checkbox
              label={`Import the rest without ${plural(seen.misfitCount, "row that does not fit", "rows that do not fit")}`}
              checked={agreedTo === seen}
              onChange={() => setAgreedTo(agreedTo === seen ? undefined : seen)}
            />
          )}
          <Failure error={start.error} />
          <Group>
            <Button
              disabled={
                !(seen.added + seen.changed) || preview.isFetching || (seen.misfitCount > 0 && agreedTo !== seen)
              }
              loading={start.isPending}
              onClick={() => start.mutate(seen)}
            >
              Import {plural(seen.added + seen.changed, "row")}
            </Button>
          </Group>
          {start.isPending && <Staging table={table} id={id} expected={seen.added + seen.changed} />}
        </>
      )}
    </>
  );
}

function Importing({ table, id, onAgain }: { table: DataTable; id: string; onAgain: () => void }) {
  const query = useImport(table, id);
  const job = query.data;
  if (!job || query.error) return <Pending query={query} />;
  if (!isOver(job)) return <ImportProgress job={job} />;
  return (
    <>
      <Alert color={job.problem ? "red" : "teal"}>
        {job.problem ??
          `The import is done: ${plural(job.added, "row")} added, and ${plural(job.changed, "row")} changed.`}
      </Alert>
      <Group gap="xs">
        <Button component={Link} href={`/tables/${table.id}/`} onClick={() => void invalidate(["table", table.id])}>
          Open the table
        </Button>
        <SecondaryButton onClick={onAgain}>Import another file</SecondaryButton>
      </Group>
    </>
  );
}

export default function ImportPage() {
  const query = useTable();
  const filters = useFilters();
  const [file, setFile] = useState<string | null>(null);
  const table = query.data;
  const job = filters.get("import");
  const started = (id: string) => {
    setFile(null);
    filters.set("import", id);
  };
  return (
    <Page
      title="Import a spreadsheet"
      about="A row of the file changes the row with the same key, or is added. No row is deleted, and you see the changes first."
      above={<BackLink to={table ? `/tables/${table.id}/` : "/tables/"}>{table?.name ?? "All tables"}</BackLink>}
      width={800}
    >
      {table ? (
        <Paper withBorder p="lg">
          <Stack>
            {job ? (
              <Importing table={table} id={job} onAgain={() => filters.set("import", null)} />
            ) : (
              <FileField
                label="Spreadsheet"
                description="An Excel workbook or a CSV file."
                required
                value={file}
                onChange={setFile}
              />
            )}
            {file && <Previewing key={file} table={table} file={file} onStarted={started} />}
          </Stack>
        </Paper>
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}
