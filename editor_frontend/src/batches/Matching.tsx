import { Alert, Button, Group, NativeSelect, SimpleGrid, Text } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ApiError } from "../api/client";
import type { Field } from "../api/language";
import type { Schemas } from "../api/schema";
import { labelOf, plural, showTime } from "../flow/format";
import { Failure, Loading } from "../ui/States";
import { ValueView } from "../ui/ValueView";
import { type LeftOutRow, LeftOutRows } from "./LeftOutRows";

type Preview = Schemas["BatchPreview"];

// Not the browser's own: a file often comes from another country than its reader.
const FORMATS = [
  { value: "", label: "As the file shows" },
  { value: "en-US", label: "1,200.50 and 12/31/2026" },
  { value: "en-GB", label: "1,200.50 and 31/12/2026" },
  { value: "de-DE", label: "1.200,50 and 31/12/2026" },
];

const ENCODINGS = [
  { value: "", label: "Found automatically" },
  { value: "utf-8", label: "Unicode (UTF-8)" },
  { value: "cp1252", label: "Western European (Windows)" },
  { value: "mac-roman", label: "Western European (Mac)" },
  { value: "cp850", label: "Western European (DOS)" },
  { value: "cp1250", label: "Central European" },
  { value: "cp1257", label: "Baltic" },
  { value: "cp1251", label: "Cyrillic" },
  { value: "cp1253", label: "Greek" },
  { value: "cp1254", label: "Turkish" },
  { value: "cp1255", label: "Hebrew" },
  { value: "cp1256", label: "Arabic" },
  { value: "cp932", label: "Japanese" },
  { value: "cp949", label: "Korean" },
  { value: "gb18030", label: "Simplified Chinese" },
  { value: "big5", label: "Traditional Chinese" },
];

interface Props {
  flowId: string;
  file: string;
  fields?: Field[] | null;
  onStarted: () => void;
}

/** A refusal lists the sheets and rows to choose from, as a preview does. */
const choicesIn = (error: unknown) =>
  (error instanceof ApiError ? error.problem : {}) as Partial<Pick<Preview, "sheets" | "topRows">>;

export function Matching({ flowId, file, fields, onStarted }: Props) {
  const [columns, setColumns] = useState<Preview["columns"] | null>(null);
  const [locale, setLocale] = useState("");
  const [sheet, setSheet] = useState<string | null>(null);
  const [headerRow, setHeaderRow] = useState<number | null>(null);
  const [encoding, setEncoding] = useState("");
  const [taken, setTaken] = useState<LeftOutRow[]>([]);
  const takenBy = (remedy: LeftOutRow["remedy"]) => taken.filter((row) => row.remedy === remedy).map(({ row }) => row);
  const asked = {
    file,
    columns,
    locale: locale || null,
    sheet,
    headerRow,
    encoding: encoding || null,
    takeIn: takenBy("takeIn"),
    runAgain: takenBy("runAgain"),
  };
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
  const { sheets: offered = [], topRows = [] } = seen ?? choicesIn(preview.error);
  if (offered.length > sheets.length) setSheets(offered);
  const shownHeaderRow = headerRow ?? seen?.headerRow ?? "";
  const forgetRowsAndColumns = () => {
    setColumns(null);
    setTaken([]);
  };
  const choose = (field: string, column: string) => {
    setSheet(shownSheet); // or other columns could lead to another sheet or header
    setHeaderRow(seen?.headerRow ?? headerRow);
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
              setHeaderRow(null);
              forgetRowsAndColumns();
            }}
          />
        )}
        {topRows.length > 0 && (
          <NativeSelect
            label="Header row"
            data={[
              ...(shownHeaderRow === "" ? [{ value: "", label: "Choose one" }] : []),
              { value: "0", label: "None: no row names the columns" },
              ...topRows.map(({ row, text }) => ({ value: String(row), label: `Row ${row}: ${text.slice(0, 60)}` })),
            ]}
            value={shownHeaderRow}
            onChange={(event) => {
              setSheet(shownSheet);
              setHeaderRow(Number(event.currentTarget.value));
              forgetRowsAndColumns();
            }}
          />
        )}
        {(encoding || seen?.encoding?.startsWith("utf") === false) && (
          <NativeSelect
            label="Letters"
            description="The file does not say which it uses. Choose if names or signs look wrong."
            inputWrapperOrder={["label", "input", "description"]}
            data={ENCODINGS}
            value={encoding}
            onChange={(event) => {
              setEncoding(event.currentTarget.value);
              forgetRowsAndColumns();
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
          {!seen.fields.some(lacksColumn) && <LeftOutRows rows={seen.leftOut} taken={taken} onChange={setTaken} />}
          {seen.warnings.length > 0 && (
            <Alert color="yellow" title="Check these rows. They will be run as they are">
              {seen.warnings.map(({ row, message }) => (
                <Text size="sm" key={`${row} ${message}`}>
                  Row {row}: {message}
                </Text>
              ))}
            </Alert>
          )}
          {seen.startedBefore && (
            <Alert color="red" title="This file has been started before">
              The same file was started on {showTime(seen.startedBefore)}. Its rows that were run then are left out,
              unless you choose to run them again.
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
