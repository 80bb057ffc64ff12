import { Alert, Button, Group, NativeSelect, SimpleGrid, Spoiler, Table, Text } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ApiError } from "../api/client";
import type { Field } from "../api/language";
import type { Schemas } from "../api/schema";
import { labelOf, plural, showTime } from "../flow/format";
import { Failure, Loading } from "../ui/States";
import { ValueView } from "../ui/ValueView";

type Preview = Schemas["BatchPreview"];

// Not the browser's own: a file often comes from another country than its reader.
const FORMATS = [
  { value: "", label: "As the file shows" },
  { value: "en-US", label: "1,200.50 and 12/31/2026" },
  { value: "en-GB", label: "1,200.50 and 31/12/2026" },
  { value: "de-DE", label: "1.200,50 and 31/12/2026" },
];

interface Props {
  flowId: string;
  file: string;
  fields?: Field[] | null;
  onStarted: () => void;
}

const sheetsIn = (error: unknown): string[] =>
  error instanceof ApiError && Array.isArray(error.problem.sheets) ? (error.problem.sheets as string[]) : [];

export function Matching({ flowId, file, fields, onStarted }: Props) {
  const [columns, setColumns] = useState<Preview["columns"] | null>(null);
  const [locale, setLocale] = useState("");
  const [sheet, setSheet] = useState<string | null>(null);
  const asked = { file, columns, locale: locale || null, sheet };
  const preview = useQuery({
    queryKey: ["batch-preview", flowId, asked],
    queryFn: ({ signal }) => api.post<Preview>(`flows/${flowId}/batches/preview/`, asked, { signal }),
    placeholderData: keepPreviousData,
  });
  const start = useMutation({
    mutationFn: () => api.post(`flows/${flowId}/batches/`, { ...asked, skipMisfits: true }),
    onSuccess: onStarted,
  });
  const seen = preview.error ? undefined : preview.data;
  const chosen = columns ?? seen?.columns ?? {};
  const lacksColumn = ({ name, required, fitsACell }: Preview["fields"][number]) =>
    required && fitsACell && !chosen[name];
  const shownSheet = sheet ?? seen?.sheet ?? null;
  const [sheets, setSheets] = useState<string[]>([]);
  // Kept, so that the choice stays on the page while another sheet is read or refused.
  const offered = seen?.sheets ?? sheetsIn(preview.error);
  if (offered.length > sheets.length) setSheets(offered);
  const choose = (field: string, column: string) => {
    setSheet(shownSheet); // or other columns could lead to another sheet
    setColumns(Object.fromEntries(Object.entries({ ...chosen, [field]: column }).filter(([, name]) => name)));
  };

  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {sheets.length > 1 && (
          <NativeSelect
            label="Sheet"
            description={`Only this one of the ${sheets.length} sheets is read.`}
            inputWrapperOrder={["label", "input", "description"]}
            data={[...(shownSheet ? [] : [{ value: "", label: "Choose one" }]), ...sheets]}
            value={shownSheet ?? ""}
            onChange={(event) => {
              setSheet(event.currentTarget.value);
              setColumns(null);
            }}
          />
        )}
        <NativeSelect
          label="Numbers and dates"
          data={FORMATS}
          value={locale}
          onChange={(event) => setLocale(event.currentTarget.value)}
        />
        {seen?.fields.map((field) => (
          <NativeSelect
            key={field.name}
            label={`Column for ${labelOf(field)}`}
            description={field.fitsACell ? undefined : "A file or a list cannot come from a cell."}
            disabled={!field.fitsACell}
            withAsterisk={field.required}
            error={lacksColumn(field) && "Choose the column that holds this."}
            data={[{ value: "", label: "None" }, ...seen.headers]}
            value={chosen[field.name] ?? ""}
            onChange={(event) => choose(field.name, event.currentTarget.value)}
          />
        ))}
      </SimpleGrid>
      <Failure error={preview.error ?? start.error} />
      {preview.isPending && <Loading />}
      {seen && (
        <>
          {seen.firstInputs.length > 0 && (
            <section aria-label="The first rows">
              <Text fw={500} size="sm" mb={4}>
                The first rows, as the flow will get them
              </Text>
              <ValueView value={seen.firstInputs} field={{ type: "list", items: { type: "object", fields } }} />
            </section>
          )}
          {!seen.fields.some(lacksColumn) && (
            <RowNotes
              title={`${plural(seen.rows - seen.fitting, "row")} of ${seen.rows} will be left out`}
              label="Rows that do not fit"
              notes={seen.misfits}
            />
          )}
          <RowNotes
            title="Check these amounts. They will be used as they are"
            label="Odd amounts"
            notes={seen.warnings}
          />
          {seen.startedBefore && (
            <Alert color="red" title="This file has been started before">
              The same file was started on {showTime(seen.startedBefore)}.
              {seen.fitting > 0 && " Starting it again does the work twice."}
            </Alert>
          )}
          <Group>
            <Button
              disabled={!seen.fitting || preview.isFetching}
              loading={start.isPending}
              onClick={() => start.mutate()}
            >
              Start {plural(seen.fitting, "run")}
            </Button>
          </Group>
        </>
      )}
    </>
  );
}

function RowNotes({ title, label, notes }: { title: string; label: string; notes: Preview["misfits"] }) {
  if (!notes.length) return null;
  return (
    <Alert color="yellow" title={title}>
      <Spoiler maxHeight={180} showLabel="Show more" hideLabel="Show fewer">
        <Table aria-label={label}>
          <Table.Tbody>
            {notes.map(({ row, message }) => (
              <Table.Tr key={`${row} ${message}`}>
                <Table.Th scope="row" w={90}>
                  Row {row}
                </Table.Th>
                <Table.Td>{message}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Spoiler>
    </Alert>
  );
}
