import { Paper, Table, UnstyledButton } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import { use } from "react";
import { isObject } from "../api/json";
import { humanize, LOCALE, plural, showList, showTime } from "../flow/format";
import { StatusBadge } from "../runs/StatusBadge";
import { whomOf } from "../runs/wording";
import { isolated } from "../ui/direction";
import { nameOf } from "../ui/names";
import { Caption, PageLink } from "../ui/text";
import { TimeZone, ValueView } from "../ui/ValueView";
import { hasTotal, useView, valueIn, type Column, type Row } from "./register";
import classes from "./register.module.css";

export function RegisterTable({ columns, rows }: { columns: Column[]; rows: Row[] }) {
  return (
    <Paper withBorder className={classes.scroller} role="region" aria-label="Requests" tabIndex={0}>
      <Table className={classes.table} verticalSpacing="xs" highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Heading key={column.key} column={column} />
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={row.number}>
              {columns.map((column) => (
                <Table.Td key={column.key} data-figure={hasTotal(column) || undefined}>
                  {column.builtIn ? <BuiltIn row={row} name={column.key} /> : <Value row={row} column={column} />}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}

function Heading({ column }: { column: Column }) {
  const { url } = useView();
  const sort = url.get("sort") || "-$number";
  const order = sort === column.key ? "ascending" : sort === `-${column.key}` ? "descending" : undefined;
  const Arrow = order === "ascending" ? ArrowUp : ArrowDown;
  return (
    <Table.Th scope="col" aria-sort={order} data-figure={hasTotal(column) || undefined}>
      <UnstyledButton
        className={classes.sort}
        title="Sort by this column"
        onClick={() => url.set("sort", order === "ascending" ? `-${column.key}` : column.key)}
      >
        {column.label}
        {order && <Arrow size={14} aria-hidden />}
      </UnstyledButton>
      {column.former && <Caption fw={400}>Other versions</Caption>}
    </Table.Th>
  );
}

function Value({ row, column }: { row: Row; column: Column }) {
  const value = valueIn(row, column);
  if (value == null) return null;
  if (Array.isArray(value) && (value.length > 5 || value.some(isObject)))
    return <PageLink href={`/requests/${row.runId}/`}>{plural(value.length, "item")}</PageLink>;
  if (Array.isArray(value) && column.options.length) return value.map(String).join(", ");
  return (
    <div className={classes.value} data-type={column.type}>
      <ValueView value={value} field={column} />
    </div>
  );
}

function BuiltIn({ row, name }: { row: Row; name: string }) {
  const timeZone = use(TimeZone);
  switch (name) {
    case "$number":
      return (
        <>
          <PageLink href={`/requests/${row.runId}/`} fw={600} aria-label={`Request #${row.number}`}>
            #{row.number}
          </PageLink>
          <Caption className={classes.title}>{row.erased ? "Data erased" : isolated(row.title)}</Caption>
        </>
      );
    case "$requester":
      return nameOf(row.requester);
    case "$status":
      return <Standing row={row} />;
    case "$outcome":
      return row.outcome && humanize(row.outcome);
    default: {
      const at = name === "$sent" ? row.sentAt : row.endedAt;
      return (
        at && (
          <time dateTime={at} title={showTime(at, timeZone)}>
            {new Date(at).toLocaleDateString(LOCALE, { dateStyle: "medium", timeZone })}
          </time>
        )
      );
    }
  }
}

function Standing({ row }: { row: Row }) {
  const whom = [...new Set(row.waitingFor.map(whomOf))].slice(0, 3);
  return (
    <>
      <StatusBadge run={row} />
      {whom.length > 0 && <Caption miw={120}>for {showList(whom)}</Caption>}
    </>
  );
}
