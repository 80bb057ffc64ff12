import { Button, Table } from "@mantine/core";
import { Plus, Table2 } from "lucide-react";
import { useState } from "react";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { DataTable } from "../api/tables";
import { labelOf, plural } from "../flow/format";
import { nameOf } from "../ui/names";
import { Page } from "../ui/Page";
import { PagedTable } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { Caption, PageLink } from "../ui/text";
import { ColumnsDialog } from "./ColumnsDialog";
import { rightsInWords } from "./wording";

export default function TablesPage() {
  const may = useMay();
  const [isCreating, setCreating] = useState(false);
  const query = usePaged<DataTable>(["tables"], "tables/");
  const empty = (
    <Empty icon={<Table2 />} title="No tables yet">
      {may.author
        ? "Make one for budgets, days of leave, suppliers or who approves what. Flows can then read and change it."
        : "Tables appear here once you may read them."}
    </Empty>
  );
  return (
    <Page
      title="Tables"
      about="What is known between requests."
      actions={
        may.author && (
          <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
            New table
          </Button>
        )
      }
    >
      <PagedTable query={query} empty={empty} columns={["Table", "Rows", "Owner", "Rights"]}>
        {(table) => (
          <Table.Tr key={table.id}>
            <Table.Td>
              <PageLink href={`/tables/${table.id}/`} fw={600}>
                {table.name}
              </PageLink>
              <Caption lineClamp={2} maw={480}>
                {table.columns.map(labelOf).join(", ")}
              </Caption>
            </Table.Td>
            <Table.Td>{table.rowCount !== null && plural(table.rowCount, "row")}</Table.Td>
            <Table.Td data-label="Owner">{nameOf(table.access.owner)}</Table.Td>
            <Table.Td>{rightsInWords(table)}</Table.Td>
          </Table.Tr>
        )}
      </PagedTable>
      {isCreating && <ColumnsDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}
