import { Anchor, Radio, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { api, withQuery } from "../api/client";
import type { JsonNumber } from "../api/json";
import { useMay } from "../api/people";
import { invalidate, useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { asTyped, plural } from "../flow/format";
import { changesToSend } from "../ui/changes";
import { ActionDialog } from "../ui/FormDialog";
import { NumberInput } from "../ui/NumberInput";
import { Failure } from "../ui/States";

const MOST_DAYS = 36_500;

function useRule(days: number | null) {
  return useGet<Schemas["RetentionRule"]>(["audit", "retention", days], withQuery("retention/", { days }));
}

/** How long runs' data is kept, and for an admin the way to change that. */
export function Retention() {
  const may = useMay();
  const rule = useRule(null).data;
  const [open, setOpen] = useState(false);
  if (!rule) return null;
  return (
    <>
      {rule.days ? `A run's data is erased ${plural(rule.days, "day")} after it ends.` : "Runs' data is kept for ever."}{" "}
      {may.admin && (
        <Anchor component="button" inherit onClick={() => setOpen(true)}>
          Change retention
        </Anchor>
      )}
      {open && <RetentionDialog before={rule.days} onClose={() => setOpen(false)} />}
    </>
  );
}

function RetentionDialog({ before, onClose }: { before: number | null; onClose: () => void }) {
  const [opened] = useState({ days: before });
  const [limited, setLimited] = useState(before !== null);
  const [typed, setTyped] = useState<JsonNumber | undefined>(before ?? 365);
  const count = Number(typed);
  const days = limited && Number.isInteger(count) && count >= 1 && count <= MOST_DAYS ? count : null;
  const preview = useRule(days);
  const due = days && preview.data?.due;
  const save = async () => {
    const changes = changesToSend(opened, { days }, await api.get<Schemas["RetentionRule"]>("retention/"));
    if ("days" in changes) await api.patch("retention/", changes);
    await invalidate(["audit"]);
  };
  return (
    <ActionDialog
      title="Retention"
      action={due ? `Save, and erase ${plural(due, "run")}` : "Save"}
      danger={!!due}
      ready={!limited || due != null}
      call={save}
      done="The retention has been changed."
      onClose={onClose}
    >
      <Radio.Group
        label="How long is a run's data kept?"
        value={limited ? "limited" : "always"}
        onChange={(value) => setLimited(value === "limited")}
      >
        <Stack gap="xs" mt="xs">
          <Radio value="always" label="For ever" />
          <Radio value="limited" label="For a set time after the run ends" />
        </Stack>
      </Radio.Group>
      {limited && (
        <>
          <NumberInput
            label="Days"
            error={days === null && `Write a whole number from 1 to ${asTyped(MOST_DAYS)}`}
            value={typed}
            onChange={setTyped}
          />
          <Text size="sm">
            Erasing cannot be undone. Who did what and when, each run's outcome and its cost stay on record.
          </Text>
          <Failure error={preview.error} />
        </>
      )}
    </ActionDialog>
  );
}
