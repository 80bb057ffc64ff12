import { Group, Menu, NativeSelect, Paper, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { BookOpen, Columns3, Download } from "lucide-react";
import { useState } from "react";
import { useParams } from "wouter";
import { API_ROOT, withQuery } from "../api/client";
import { flowQuery } from "../api/flows";
import { own } from "../api/json";
import { useMe } from "../api/people";
import { plural } from "../flow/format";
import { BackLink } from "../ui/BackLink";
import { SecondaryButton } from "../ui/buttons";
import { FilterSearch } from "../ui/FilterInputs";
import { notifyDone } from "../ui/notify";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/States";
import { Caption, Note } from "../ui/text";
import { TimeZone } from "../ui/ValueView";
import { ColumnsDialog } from "./ColumnsDialog";
import { Filters } from "./Filters";
import { GroupBy, Groups } from "./Groups";
import { hasTotal, STATUSES, useRegister, useView, type RegisterPage as Data } from "./register";
import classes from "./register.module.css";
import { RegisterTable } from "./RegisterTable";
import { Views } from "./Views";
import { showAmount } from "./wording";

const STATUS_CHOICES = Object.entries({ "": "Any status", ...STATUSES }).map(([value, label]) => ({ value, label }));
const FORMATS = { xlsx: "Excel workbook", csv: "CSV file" };

export default function RegisterPage() {
  const { id } = useParams<{ id: string }>();
  const flow = useQuery(flowQuery(id)).data;
  const { timezone } = useMe().workspace;
  const { url, selection, hidden } = useView();
  const register = useRegister(id);
  const [choosing, setChoosing] = useState(false);
  const first = register.data?.pages[0];
  const clear = <SecondaryButton onClick={() => url.only({})}>Show all requests</SecondaryButton>;
  const frame = {
    title: flow ? `Register of ${flow.name}` : "Register",
    above: <BackLink to="/flows/">Flows</BackLink>,
    width: 1600,
  };
  if (!first) {
    return (
      <Page {...frame} actions={register.error && url.any && clear}>
        <Pending query={register} />
      </Page>
    );
  }
  const shown = first.columns.filter(({ key }) => !hidden.includes(key));
  const isFiltered = Object.keys(selection).length > 0;
  return (
    <Page
      {...frame}
      about={`One row for each request. Times are ${timezone}.`}
      actions={
        <>
          <Views flowId={id} mayEdit={!!flow?.mayEdit} />
          <SecondaryButton leftSection={<Columns3 size={16} />} onClick={() => setChoosing(true)}>
            Columns
          </SecondaryButton>
          <ExportMenu flowId={id} />
        </>
      }
    >
      <Group gap="xs">
        <FilterSearch label="Search requests" />
        <NativeSelect aria-label="Status" data={STATUS_CHOICES} {...url.field("status")} />
        <GroupBy columns={first.columns} />
      </Group>
      <Filters columns={first.columns} />
      <Failure error={register.error} retry={register.refetch} />
      {/* Until the new figures come, the old ones must not pass for them. */}
      <div className={classes.results} aria-busy={register.isPlaceholderData}>
        <Totals {...first} columns={shown} />
        {first.count === 0 ? (
          <Paper withBorder>
            <Empty
              icon={<BookOpen />}
              title={isFiltered ? "No request matches" : "No requests yet"}
              action={isFiltered && clear}
            >
              {!isFiltered && "Each request appears here as soon as it is sent."}
            </Empty>
          </Paper>
        ) : (
          <TimeZone value={timezone}>
            <Groups flowId={id} columns={first.columns} totalled={shown.filter(hasTotal)} />
            <RegisterTable columns={shown} rows={register.data?.pages.flatMap((page) => page.results) ?? []} />
          </TimeZone>
        )}
        {register.hasNextPage && (
          <SecondaryButton
            mx="auto"
            loading={register.isFetchingNextPage}
            onClick={() => void register.fetchNextPage()}
          >
            Show more
          </SecondaryButton>
        )}
      </div>
      {choosing && (
        <ColumnsDialog
          flowId={id}
          columns={first.columns}
          mayPick={!!flow?.mayEdit}
          onClose={() => setChoosing(false)}
        />
      )}
    </Page>
  );
}

function Totals({ count, erased, totals, columns }: Data) {
  return (
    <Paper component="section" aria-label="Totals" withBorder p="md">
      <Group gap="xl" role="status">
        <Text fw={600} size="lg">
          {plural(count, "request")}
        </Text>
        {columns.filter(hasTotal).map((column) => (
          <div key={column.key}>
            <Caption>Sum of {column.label}</Caption>
            <Text fw={600} size="lg" className={classes.total}>
              {showAmount(own(totals, column.key) ?? 0, column)}
            </Text>
          </div>
        ))}
      </Group>
      {erased > 0 && <Note mt="xs">The sums leave out {plural(erased, "request")} whose data was erased.</Note>}
    </Paper>
  );
}

function ExportMenu({ flowId }: { flowId: string }) {
  const { url, selection } = useView();
  const query = { ...selection, sort: url.get("sort"), hide: url.get("hide") };
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <SecondaryButton leftSection={<Download size={16} />}>Export</SecondaryButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>All requests that match</Menu.Label>
        {Object.entries(FORMATS).map(([format, label]) => (
          <Menu.Item
            key={format}
            component="a"
            download
            href={withQuery(`${API_ROOT}flows/${flowId}/register/export/`, { ...query, format })}
            onClick={() => notifyDone("The download starts once the file is ready.")}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
