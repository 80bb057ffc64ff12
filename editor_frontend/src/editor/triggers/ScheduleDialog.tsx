import { Group, NativeSelect, Paper, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { ZoneSelect } from "../../admin/workspace/ZoneSelect";
import { faultsOf, withQuery } from "../../api/client";
import { flowQuery } from "../../api/flows";
import type { JsonObject } from "../../api/json";
import type { Field } from "../../api/language";
import { useMe } from "../../api/people";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/schema";
import { areOnFields } from "../../ui/form/draft";
import { InputForm } from "../../ui/form/InputForm";
import { LOCALE } from "../../flow/format";
import { Dialog } from "../../ui/FormDialog";
import { Failure, Pending } from "../../ui/States";
import { Note, Subheading } from "../../ui/text";
import { useEditor } from "../context";
import { fromCron, MINUTES, MONTH_DAYS, REPEATS, type Rhythm, toCron, WEEKDAYS } from "./rhythm";
import { refreshTriggers, saveTrigger, showInZone, type DialogProps } from "./triggers";

export function ScheduleDialog(props: DialogProps) {
  const { flowId, trigger, onClose } = props;
  const ownZone = useMe().workspace.timezone;
  const [rhythm, setRhythm] = useState(() => fromCron(trigger?.schedule?.cron ?? "0 9 * * *"));
  const [timezone, setTimezone] = useState(trigger?.schedule?.timezone ?? ownZone);
  const cron = toCron(rhythm);
  const published = useQuery(flowQuery(flowId)).data?.form;
  const { saved } = useEditor();
  const fields = published ? published.input : (saved.input as Field[] | undefined);
  const save = useMutation({
    mutationFn: (input: JsonObject) => saveTrigger("schedule", props, { cron, timezone, input, locale: LOCALE }),
    onSuccess: () => refreshTriggers(flowId).then(onClose),
  });
  const faults = faultsOf(save.error);
  return (
    <Dialog onClose={onClose} title={trigger ? "Change the schedule" : "Add a schedule"} closeOnClickOutside={false}>
      <RhythmPicker rhythm={rhythm} onChange={setRhythm} />
      <ZoneSelect value={timezone} onChange={setTimezone} description="The times follow its clock changes." />
      {cron && <NextTimes cron={cron} timezone={timezone} />}
      <Subheading>Each run starts with</Subheading>
      <InputForm
        fields={fields}
        initial={trigger?.schedule?.input}
        action="Save the schedule"
        pending={save.isPending}
        faults={faults}
        onSubmit={save.mutate}
      >
        <Failure error={areOnFields(faults, fields) ? new Error("Check the marked fields.") : save.error} />
      </InputForm>
    </Dialog>
  );
}

function RhythmPicker({ rhythm, onChange }: { rhythm: Rhythm; onChange: (rhythm: Rhythm) => void }) {
  const { repeat } = rhythm;
  const bind = (key: keyof Rhythm) => ({
    value: rhythm[key],
    onChange: (event: ChangeEvent<{ value: string }>) =>
      onChange({ ...rhythm, cron: toCron(rhythm), [key]: event.currentTarget.value }),
  });
  return (
    <>
      <NativeSelect
        label="Repeat"
        data={Object.entries(REPEATS).map(([value, label]) => ({ value, label }))}
        data-autofocus
        {...bind("repeat")}
      />
      {repeat === "minutes" && <NativeSelect label="Minutes between runs" data={MINUTES} {...bind("minutes")} />}
      {repeat === "cron" && (
        <TextInput
          label="Cron line"
          description="Minute, hour, day of the month, month, day of the week"
          spellCheck={false}
          {...bind("cron")}
        />
      )}
      {!["minutes", "hour", "cron"].includes(repeat) && (
        <Group grow>
          {repeat === "week" && (
            <NativeSelect
              label="Day"
              data={WEEKDAYS.map((label, index) => ({ value: String(index), label }))}
              {...bind("weekday")}
            />
          )}
          {repeat === "month" && (
            <NativeSelect
              label="Day"
              data={MONTH_DAYS.map((value) => ({ value, label: value === "L" ? "The last day" : value }))}
              {...bind("monthDay")}
            />
          )}
          <TextInput label="Time of day" type="time" {...bind("time")} />
        </Group>
      )}
    </>
  );
}

function NextTimes({ cron, timezone }: { cron: string; timezone: string }) {
  const [path] = useDebouncedValue(withQuery("schedule-preview/", { cron, timezone }), 200);
  const query = useGet<Schemas["SchedulePreview"]>(["preview", path], path);
  if (!query.data) return <Pending query={query} />;
  return (
    <Paper withBorder p="sm" component="section" aria-label="Next times">
      <Subheading>{query.data.words}</Subheading>
      {query.data.times.map((time) => (
        <Note key={time}>{showInZone(time, timezone)}</Note>
      ))}
    </Paper>
  );
}
