import { Button, Group, Stack, Tabs, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api } from "../api/client";
import { own } from "../api/json";
import { invalidate } from "../api/queries";
import { type DataTable, type TableRow, columnNamed, rowPath } from "../api/tables";
import { labelOf } from "../flow/format";
import { QuietButton, SecondaryButton } from "../ui/buttons";
import { FieldsForm } from "../ui/form/FieldsForm";
import { useIsUploading } from "../ui/form/FileField";
import { ActionDialog, Confirm, Dialog, submitting } from "../ui/FormDialog";
import { Failure } from "../ui/States";
import { Note } from "../ui/text";
import { confirmReadable } from "../ui/unreadable";
import { Facts, ValueView } from "../ui/ValueView";
import { type Draft, valuesOf, withValues } from "./drafts";
import { RowHistory } from "./RowHistory";
import { Clash } from "./UnsavedBar";
import type { Drafts } from "./useDrafts";
import { rowName } from "./wording";

interface RemovalProps {
  table: DataTable;
  row: TableRow;
  onGone: () => void;
  onClose: () => void;
}

function DeleteDialog({ table, row, onGone, onClose }: RemovalProps) {
  return (
    <Confirm
      title={`Delete “${rowName(table, row.values)}”?`}
      action="Delete the row"
      call={() => api.delete(`${rowPath(table, row)}?revision=${row.revision}`).then(onGone)}
      done="The row was deleted."
      onClose={onClose}
    >
      Flows will no longer find it. Its history is kept, and shows again if a row with this key is added. To remove the
      history too, an admin erases the row instead.
    </Confirm>
  );
}

function EraseDialog({ table, row, onGone, onClose }: RemovalProps) {
  const [reason, setReason] = useInputState("");
  return (
    <ActionDialog
      title={`Erase “${rowName(table, row.values)}”?`}
      action="Erase for good"
      danger
      ready={!!reason.trim()}
      call={() => api.post(`${rowPath(table, row)}erase/`, { reason }).then(onGone)}
      done="The row and its history have been erased."
      onClose={onClose}
    >
      <Text size="sm">
        The row and every value in its history are erased. Runs that read it keep what they read, until they are erased
        too. This cannot be undone.
      </Text>
      <TextInput
        label="Reason"
        description="It stays in the audit log, so leave personal details out."
        data-autofocus
        maxLength={150}
        value={reason}
        onChange={setReason}
      />
    </ActionDialog>
  );
}

interface Props {
  table: DataTable;
  opened: Draft;
  /** As the grid last read it. */
  stored?: TableRow;
  edits: Drafts;
  onClose: () => void;
}

/** One row as a form. What is typed here joins the grid's unsaved changes, so closing it loses nothing. */
export function RowDialog({ table, opened, stored, edits, onClose }: Props) {
  const [removal, setRemoval] = useState<"delete" | "erase">();
  const isUploading = useIsUploading();
  const draft = edits.drafts.find(({ id }) => id === opened.id) ?? {
    id: opened.id,
    base: stored ?? opened.base,
    typed: {},
  };
  const row = stored ?? draft.base;
  const values = valuesOf(draft);
  const refusal = edits.refusal?.draftId === draft.id ? edits.refusal : undefined;
  const save = () => confirmReadable() && edits.save.mutate([draft], { onSuccess: (isSaved) => isSaved && onClose() });
  const gone = () => {
    edits.update([{ id: draft.id, typed: {} }]);
    onClose();
    return invalidate(["table", table.id]);
  };
  if (row && removal) {
    const Removal = removal === "erase" ? EraseDialog : DeleteDialog;
    return <Removal table={table} row={row} onGone={() => void gone()} onClose={() => setRemoval(undefined)} />;
  }

  const form = (
    <form noValidate onSubmit={submitting(save)}>
      <Stack>
        {table.mayEdit ? (
          <FieldsForm
            fields={table.columns}
            value={values}
            faults={refusal?.faults}
            onChange={(next) => edits.update([withValues(draft, next, table.columns)])}
          />
        ) : (
          <Facts
            facts={table.columns.map((column) => [
              labelOf(column),
              <ValueView key={column.name} value={own(values, column.name)} field={column} />,
            ])}
          />
        )}
        {Object.entries(row?.held ?? {}).map(([name, amount]) => (
          <Note key={name}>
            Requests under way hold <ValueView value={amount} field={columnNamed(table, name)} /> of{" "}
            {labelOf(columnNamed(table, name) ?? { name })}.
          </Note>
        ))}
        <Clash {...{ table, edits, draft }} />
        {!refusal?.faults.length && <Failure error={edits.refusal ? refusal : edits.save.error} />}
        <Group gap="xs">
          {row && table.mayEdit && (
            <QuietButton color="red" onClick={() => setRemoval("delete")}>
              Delete
            </QuietButton>
          )}
          {row && table.mayErase && (
            <QuietButton color="red" onClick={() => setRemoval("erase")}>
              Erase
            </QuietButton>
          )}
          <SecondaryButton ml="auto" onClick={onClose}>
            Go back
          </SecondaryButton>
          {table.mayEdit && (
            <Button
              type="submit"
              loading={edits.save.isPending}
              disabled={isUploading || !Object.keys(draft.typed).length || draft.theirs !== undefined}
            >
              Save the row
            </Button>
          )}
        </Group>
      </Stack>
    </form>
  );
  return (
    <Dialog
      title={row ? rowName(table, row.values) : "New row"}
      size="lg"
      closeOnClickOutside={false}
      onClose={onClose}
    >
      {row ? (
        <Tabs defaultValue="values" keepMounted={false}>
          <Tabs.List mb="md">
            <Tabs.Tab value="values">Values</Tabs.Tab>
            <Tabs.Tab value="history">History</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="values">{form}</Tabs.Panel>
          <Tabs.Panel value="history">
            <RowHistory table={table} row={row} />
          </Tabs.Panel>
        </Tabs>
      ) : (
        form
      )}
    </Dialog>
  );
}
