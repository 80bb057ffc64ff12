import { Alert, Button, Group, Text } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import type { Field } from "../api/language";
import type { Schemas } from "../api/schema";
import { plural, showTime } from "../flow/format";
import { Failure, Loading } from "../ui/States";
import { ValueView } from "../ui/ValueView";
import { LeftOutRows } from "./LeftOutRows";
import { AS_FOUND, SheetChoices, lacksColumn, takenBy } from "./SheetChoices";

type Preview = Schemas["BatchPreview"];

interface Props {
  flowId: string;
  file: string;
  fields?: Field[] | null;
  onStarted: () => void;
}

export function Matching({ flowId, file, fields, onStarted }: Props) {
  const [reading, setReading] = useState(AS_FOUND);
  const { taken, ...choices } = reading;
  const asked = { file, ...choices, takeIn: takenBy(taken, "takeIn"), runAgain: takenBy(taken, "runAgain") };
  const preview = useQuery({
    queryKey: ["batch-preview", flowId, asked],
    queryFn: ({ signal }) => api.post<Preview>(`flows/${flowId}/batches/preview/`, asked, { signal }),
    placeholderData: keepPreviousData,
  });
  const start = useMutation({
    mutationFn: () => api.post(`flows/${flowId}/batches/`, { ...asked, skipMisfits: true }),
    onSuccess: onStarted,
  });
  const seen = preview.error ? undefined : preview.data;
  const isMatched = !!seen && !seen.fields.some((field) => lacksColumn(field, reading.columns ?? seen.columns));

  return (
    <>
      <SheetChoices reading={reading} onChange={setReading} seen={seen} error={preview.error} />
      <Failure error={preview.error ?? start.error} />
      {preview.isPending && <Loading />}
      {seen && (
        <>
          {seen.firstInputs.length > 0 && (
            <section aria-label="The first rows">
              <Text fw={500} size="sm" mb={4}>
                The first rows, as the flow will get them
              </Text>
              <ValueView value={seen.firstInputs} field={{ type: "list", items: { type: "object", fields } }} />
            </section>
          )}
          {isMatched && (
            <LeftOutRows
              rows={seen.leftOut}
              taken={taken}
              onChange={(next) => setReading({ ...reading, taken: next })}
            />
          )}
          {seen.warnings.length > 0 && (
            <Alert color="yellow" title="Check these rows. They will be run as they are">
              {seen.warnings.map(({ row, message }) => (
                <Text size="sm" key={`${row} ${message}`}>
                  Row {row}: {message}
                </Text>
              ))}
            </Alert>
          )}
          {seen.startedBefore && (
            <Alert color="red" title="This file has been started before">
              The same file was started on {showTime(seen.startedBefore)}. Its rows that were run then are left out,
              unless you choose to run them again.
            </Alert>
          )}
          <Group>
            <Button
              disabled={!seen.fitting || preview.isFetching}
              loading={start.isPending}
              onClick={() => start.mutate()}
            >
              Start {plural(seen.fitting, "run")}
            </Button>
          </Group>
        </>
      )}
    </>
  );
}
