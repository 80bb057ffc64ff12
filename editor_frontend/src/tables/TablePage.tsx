import { Button, Group, Menu, Paper } from "@mantine/core";
import { Download, Lock, Plus, Upload } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { API_ROOT, api, withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import { invalidate } from "../api/queries";
import type { DataTable, TableRow } from "../api/tables";
import { labelOf, plural, showList } from "../flow/format";
import { RulesDialog } from "../rules/RulesDialog";
import { BackLink } from "../ui/BackLink";
import { MoreMenu, QuietButton, SecondaryButton, TextButton } from "../ui/buttons";
import { useFilters } from "../ui/filters";
import { Confirm } from "../ui/FormDialog";
import { nameOf } from "../ui/names";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/States";
import { Caution, Note } from "../ui/text";
import { ColumnsDialog } from "./ColumnsDialog";
import { type Draft, idOf } from "./drafts";
import { RightsDialog } from "./RightsDialog";
import { RowDialog } from "./RowDialog";
import { RowFilters } from "./RowFilters";
import { PAGE_SIZE, RowsGrid, newDraft } from "./RowsGrid";
import { UnsavedBar } from "./UnsavedBar";
import { MOST_DRAFTS, useDrafts } from "./useDrafts";
import { useTable } from "./useTable";
import { rightsInWords } from "./wording";

const FRAME = { above: <BackLink to="/tables/">All tables</BackLink>, width: 1400 };

function useShownRows() {
  const filters = useFilters();
  return { q: filters.get("q"), where: filters.get("where"), sort: filters.get("sort") };
}

function ExportMenu({ table }: { table: DataTable }) {
  const shown = useShownRows();
  const link = (format: string) => API_ROOT + withQuery(`tables/${table.id}/export/`, { ...shown, format });
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <SecondaryButton leftSection={<Download size={16} />}>Export</SecondaryButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{shown.q || shown.where ? "The rows that match" : "All rows"}</Menu.Label>
        <Menu.Item component="a" href={link("xlsx")}>
          As an Excel workbook
        </Menu.Item>
        <Menu.Item component="a" href={link("csv")}>
          As a CSV file
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

function Management({ table }: { table: DataTable }) {
  const [open, setOpen] = useState<"columns" | "rights" | "rules" | "delete">();
  const may = useMay();
  const [, navigate] = useLocation();
  const close = () => setOpen(undefined);
  const remove = async () => {
    await api.delete(`tables/${table.id}/`);
    navigate("/tables/");
    await invalidate(["tables"]);
  };
  return (
    <>
      <SecondaryButton onClick={() => setOpen("columns")}>Columns</SecondaryButton>
      <SecondaryButton onClick={() => setOpen("rights")}>Rights</SecondaryButton>
      {may.admin && <SecondaryButton onClick={() => setOpen("rules")}>Approval rules</SecondaryButton>}
      <MoreMenu name={table.name}>
        <Menu.Item color="red" onClick={() => setOpen("delete")}>
          Delete the table
        </Menu.Item>
      </MoreMenu>
      {open === "columns" && <ColumnsDialog table={table} onClose={close} />}
      {open === "rights" && <RightsDialog table={table} onClose={close} />}
      {open === "rules" && (
        <RulesDialog target={{ kind: "table", name: table.id }} title={table.name} onClose={close} />
      )}
      {open === "delete" && (
        <Confirm title={`Delete “${table.name}”?`} action="Delete the table" call={remove} onClose={close}>
          Only a table with no rows, which no published flow uses, can be deleted. The history of its former rows goes
          with it.
        </Confirm>
      )}
    </>
  );
}

/** It names each row as it was shown, so one that has changed since refuses them all. */
function DeleteShown({ table, rows }: { table: DataTable; rows: TableRow[] }) {
  const [doomed, setDoomed] = useState<TableRow[]>();
  const remove = async () => {
    const edits = doomed?.map(({ key, revision }) => ({ key, revision, delete: true }));
    await api.post(`tables/${table.id}/edits/`, { edits }).finally(() => invalidate(["table", table.id]));
  };
  return (
    <>
      <QuietButton color="red" ml="auto" onClick={() => setDoomed(rows.slice(0, MOST_DRAFTS))}>
        Delete the rows shown
      </QuietButton>
      {doomed && (
        <Confirm
          title={`Delete ${plural(doomed.length, "row")}?`}
          action="Delete them"
          call={remove}
          done={`${plural(doomed.length, "row")} deleted.`}
          onClose={() => setDoomed(undefined)}
        >
          Flows will no longer find the first {plural(doomed.length, "row")} in the grid. To delete only some, search or
          filter first.
        </Confirm>
      )}
    </>
  );
}

function Rows({ table }: { table: DataTable }) {
  const filters = useFilters();
  const shown = useShownRows();
  const path = withQuery(`tables/${table.id}/rows/`, { ...shown, limit: PAGE_SIZE });
  const rows = usePaged<TableRow>(["table", table.id, "rows", table.importing], path);
  const edits = useDrafts(table);
  const [opened, setOpened] = useState<Draft>();
  const count = rows.data?.length ?? 0;
  const isFiltered = !!(shown.q || shown.where);
  return (
    <>
      {table.importing && <Caution>Rows are being imported. Until that is done, nothing else can change them.</Caution>}
      <RowFilters table={table} />
      <Failure error={rows.data && rows.error} retry={rows.refetch} />
      {rows.data ? <RowsGrid {...{ table, rows, edits }} onOpen={setOpened} /> : <Pending query={rows} />}
      <Group gap="xs">
        {table.mayEdit && (
          <Button variant="light" size="xs" leftSection={<Plus size={14} />} onClick={() => setOpened(newDraft())}>
            Add a row
          </Button>
        )}
        <Note role="status">
          {rows.data && !isFiltered && !count && "No rows yet."}
          {rows.data &&
            isFiltered &&
            `${rows.hasNextPage ? "Over " : ""}${plural(count, "row matches", "rows match")}.`}
          {!isFiltered && rows.hasNextPage && `The first ${plural(count, "row")}. Scroll down for more.`}
        </Note>
        {filters.any && (isFiltered || rows.error) && (
          <TextButton onClick={() => filters.only({})}>Show all rows</TextButton>
        )}
        {table.mayEdit && count > 1 && <DeleteShown table={table} rows={rows.data ?? []} />}
      </Group>
      {!opened && <UnsavedBar table={table} edits={edits} onOpen={setOpened} />}
      {opened && (
        <RowDialog
          {...{ table, opened, edits }}
          stored={rows.data?.find((row) => idOf(row) === opened.id)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}

export default function TablePage() {
  const query = useTable();
  const table = query.data;
  if (!table)
    return (
      <Page title="Table" {...FRAME}>
        <Pending query={query} />
      </Page>
    );
  const size = table.rowCount === null ? [] : [plural(table.rowCount, "row")];
  return (
    <Page
      {...FRAME}
      title={table.name}
      about={[...size, rightsInWords(table), `Owned by ${nameOf(table.access.owner)}`].join(" · ")}
      actions={
        <>
          {table.mayEdit && (
            <SecondaryButton component={Link} href={`/tables/${table.id}/import/`} leftSection={<Upload size={16} />}>
              Import
            </SecondaryButton>
          )}
          {table.mayRead && <ExportMenu table={table} />}
          {table.mayManage && <Management table={table} />}
        </>
      }
    >
      {table.mayRead ? (
        <Rows key={table.id} table={table} />
      ) : (
        <Paper withBorder>
          <Empty icon={<Lock />} title="You may not read its rows">
            Its columns are {showList(table.columns.map(labelOf))}. Its owner or an admin can give your group, or your
            flow, the right.
          </Empty>
        </Paper>
      )}
    </Page>
  );
}
