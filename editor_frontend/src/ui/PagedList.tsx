import { Group, Paper, Table } from "@mantine/core";
import type { ReactNode } from "react";
import type { Paged } from "../api/paging";
import { SecondaryButton } from "./buttons";
import { Failure, Pending } from "./States";
import { Time } from "./Time";

interface Props<T> {
  query: Paged<T>;
  empty: ReactNode;
  children: (items: T[]) => ReactNode;
}

export function PagedList<T>({ query, empty, children }: Props<T>) {
  if (!query.data) return <Pending query={query} />;
  if (!query.data.length) return <Paper withBorder>{empty}</Paper>;
  return (
    <>
      {children(query.data)}
      {query.isFetchNextPageError && <Failure error={query.error} />}
      {query.hasNextPage && (
        <SecondaryButton mx="auto" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
          Show more
        </SecondaryButton>
      )}
    </>
  );
}

/** A table whose rows fold into blocks on a phone. */
export function ListTable({ columns, children }: { columns: string[]; children: ReactNode }) {
  return (
    <Paper withBorder style={{ overflow: "hidden" }}>
      <Table className="list-table" verticalSpacing="sm" horizontalSpacing="md" highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column} className={column === "Actions" ? "actions" : undefined}>
                {column}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Paper>
  );
}

type TableProps<T> = Omit<Props<T>, "children"> & { columns: string[]; children: (item: T) => ReactNode };

/** `children` draws one row, with its key. */
export function PagedTable<T>({ columns, children, ...list }: TableProps<T>) {
  return <PagedList {...list}>{(items) => <ListTable columns={columns}>{items.map(children)}</ListTable>}</PagedList>;
}

export function ActionsCell({ children }: { children: ReactNode }) {
  return (
    <Table.Td ml="auto">
      <Group gap={4} justify="flex-end" wrap="nowrap">
        {children}
      </Group>
    </Table.Td>
  );
}

export function TimeCell({ label, at }: { label?: string; at: string }) {
  return (
    <Table.Td data-label={label}>
      <Time at={at} />
    </Table.Td>
  );
}
