// How a spreadsheet is read: its sheet, header, letters and formats, and the column for each field.
import { NativeSelect, SimpleGrid } from "@mantine/core";
import { useState } from "react";
import { ApiError } from "../api/client";
import type { Schemas } from "../api/schema";
import { labelOf } from "../flow/format";
import type { LeftOutRow } from "./LeftOutRows";

type Preview = Pick<
  Schemas["BatchPreview"],
  "sheet" | "sheets" | "encoding" | "headerRow" | "topRows" | "headers" | "fields" | "columns"
>;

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

export interface Reading {
  columns: Preview["columns"] | null;
  locale: string | null;
  sheet: string | null;
  headerRow: number | null;
  encoding: string | null;
  /** The rows that would be left out, and were ticked. */
  taken: LeftOutRow[];
}

export const AS_FOUND: Reading = {
  columns: null,
  locale: null,
  sheet: null,
  headerRow: null,
  encoding: null,
  taken: [],
};

export const takenBy = (taken: LeftOutRow[], remedy: LeftOutRow["remedy"]) =>
  taken.filter((row) => row.remedy === remedy).map(({ row }) => row);

export const lacksColumn = ({ name, required, fitsACell }: Preview["fields"][number], columns: Preview["columns"]) =>
  required && fitsACell && !columns[name];

/** A refusal lists the sheets and rows to choose from, as a preview does. */
const choicesIn = (error: unknown) =>
  (error instanceof ApiError ? error.problem : {}) as Partial<Pick<Preview, "sheets" | "topRows">>;

interface Props {
  reading: Reading;
  onChange: (reading: Reading) => void;
  seen: Preview | undefined;
  error: unknown;
}

export function SheetChoices({ reading, onChange, seen, error }: Props) {
  const chosen = reading.columns ?? seen?.columns ?? {};
  const sheet = reading.sheet ?? seen?.sheet ?? null;
  const headerRow = reading.headerRow ?? seen?.headerRow ?? null;
  const [sheets, setSheets] = useState<string[]>([]);
  // Kept, so that the choice stays on the page while another sheet is read or refused.
  const { sheets: offered = [], topRows = [] } = seen ?? choicesIn(error);
  if (offered.length > sheets.length) setSheets(offered);
  const readAgain = (changes: Partial<Reading>) => onChange({ ...reading, ...changes, columns: null, taken: [] });
  const choose = (field: string, column: string) => {
    const columns = Object.fromEntries(Object.entries({ ...chosen, [field]: column }).filter(([, name]) => name));
    // Without these two, other columns could lead to another sheet or header.
    onChange({ ...reading, sheet, headerRow, columns });
  };

  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {sheets.length > 1 && (
        <NativeSelect
          label="Sheet"
          description={`Only this one of the ${sheets.length} sheets is read.`}
          inputWrapperOrder={["label", "input", "description"]}
          data={[...(sheet ? [] : [{ value: "", label: "Choose one" }]), ...sheets]}
          value={sheet ?? ""}
          onChange={(event) => readAgain({ sheet: event.currentTarget.value, headerRow: null })}
        />
      )}
      {topRows.length > 0 && (
        <NativeSelect
          label="Header row"
          data={[
            ...(headerRow === null ? [{ value: "", label: "Choose one" }] : []),
            { value: "0", label: "None: no row names the columns" },
            ...topRows.map(({ row, text }) => ({ value: String(row), label: `Row ${row}: ${text.slice(0, 60)}` })),
          ]}
          value={headerRow ?? ""}
          onChange={(event) => readAgain({ sheet, headerRow: Number(event.currentTarget.value) })}
        />
      )}
      {(reading.encoding || seen?.encoding?.startsWith("utf") === false) && (
        <NativeSelect
          label="Letters"
          description="The file does not say which it uses. Choose if names or signs look wrong."
          inputWrapperOrder={["label", "input", "description"]}
          data={ENCODINGS}
          value={reading.encoding ?? ""}
          onChange={(event) => readAgain({ encoding: event.currentTarget.value || null })}
        />
      )}
      <NativeSelect
        label="Numbers and dates"
        data={FORMATS}
        value={reading.locale ?? ""}
        onChange={(event) => onChange({ ...reading, locale: event.currentTarget.value || null })}
      />
      {seen?.fields.map((field) => (
        <NativeSelect
          key={field.name}
          label={`Column for ${labelOf(field)}`}
          description={field.fitsACell ? undefined : "A file or a list cannot come from a cell."}
          disabled={!field.fitsACell}
          withAsterisk={field.required}
          error={lacksColumn(field, chosen) && "Choose the column that holds this."}
          data={[{ value: "", label: "None" }, ...seen.headers]}
          value={chosen[field.name] ?? ""}
          onChange={(event) => choose(field.name, event.currentTarget.value)}
        />
      ))}
    </SimpleGrid>
  );
}
