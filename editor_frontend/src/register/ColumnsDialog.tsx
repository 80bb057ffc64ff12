import { Checkbox, MultiSelect, Stack } from "@mantine/core";
import { useState } from "react";
import { api } from "../api/client";
import { invalidate, useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { changesToSend } from "../ui/changes";
import { ActionDialog } from "../ui/FormDialog";
import { Pending } from "../ui/States";
import { useView, type Column } from "./register";

type Values = Schemas["RegisterValues"];

interface Props {
  flowId: string;
  columns: Column[];
  mayPick: boolean;
  onClose: () => void;
}

export function ColumnsDialog({ flowId, columns, mayPick, onClose }: Props) {
  const view = useView();
  const path = `flows/${flowId}/register/values/`;
  const values = useGet<Values>(["register-values", flowId], path, {
    enabled: mayPick,
    gcTime: 0,
    staleTime: Infinity,
  });
  const [hidden, setHidden] = useState(view.hidden);
  const [picked, setPicked] = useState<string[]>();
  const optional = columns.filter(({ key }) => key !== "$number");
  const keysBut = (others: string[]) => optional.map(({ key }) => key).filter((key) => !others.includes(key));
  const save = async () => {
    const change = picked && values.data && changesToSend(values.data, { picked }, await api.get<Values>(path));
    if (change && "picked" in change) {
      await api.patch(path, change);
      void invalidate(["register", flowId]); // which may take a while for a long register
    }
    view.setHidden(hidden);
  };
  return (
    <ActionDialog title="Columns" action="Apply" call={save} onClose={onClose}>
      {mayPick &&
        (values.data ? (
          <MultiSelect
            label="Values from the steps"
            description="Each becomes a column for everyone who sees this register, in earlier requests too."
            placeholder="Pick a value"
            data={values.data.offered.map(({ path: value, label }) => ({ value, label }))}
            searchable
            hidePickedOptions
            nothingFoundMessage="No step of the published version gives such a value"
            value={picked ?? values.data.picked}
            onChange={setPicked}
          />
        ) : (
          <Pending query={values} />
        ))}
      <Checkbox.Group label="Show in this view" value={keysBut(hidden)} onChange={(shown) => setHidden(keysBut(shown))}>
        <Stack gap="xs" mt="xs">
          {optional.map(({ key, label }) => (
            <Checkbox key={key} value={key} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
    </ActionDialog>
  );
}
