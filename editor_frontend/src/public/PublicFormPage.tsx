import { Paper } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CirclePause } from "lucide-react";
import { useState } from "react";
import { api, ApiError, faultsOf } from "../api/client";
import type { JsonObject } from "../api/json";
import type { Field } from "../api/language";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { areOnFields } from "../ui/form/draft";
import { InputForm } from "../ui/form/InputForm";
import { formWidth } from "../ui/form/ListInput";
import { useSendOnce } from "../ui/form/sendingKey";
import { filesLimit, takesFiles, VisitorFiles, withFiles } from "../ui/form/visitor";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/States";
import { Caption } from "../ui/text";

type Form = Omit<Schemas["PublicForm"], "input"> & { input: Field[] };

const WAIT_SECONDS = 20;

export default function PublicFormPage({ secret }: { secret: string }) {
  const path = `forms/${encodeURIComponent(secret)}/`;
  // Read once, so that what has been typed outlasts a change to the flow.
  const query = useGet<Form>(["form", secret], path, { staleTime: Infinity });
  const form = query.data;
  const isClosed = query.error instanceof ApiError && [404, 409].includes(query.error.status);
  return (
    <main>
      <Page title={form?.name ?? "Form"} about={form?.description} width={formWidth(form?.input)}>
        <Paper withBorder p="lg">
          {form ? (
            <Answering form={form} path={path} />
          ) : isClosed ? (
            <Empty icon={<CirclePause />} title="This form is not taking answers">
              Ask whoever gave you the link.
            </Empty>
          ) : (
            <Pending query={query} />
          )}
        </Paper>
      </Page>
    </main>
  );
}

function Answering({ form, path }: { form: Form; path: string }) {
  const [files] = useState(() => new Map<string, File>());
  const sendOnce = useSendOnce("", path);
  const send = useMutation({
    mutationFn: (input: JsonObject) => {
      const body = withFiles("answers", { input }, files, form.maxFileBytes);
      return sendOnce(input, (options) =>
        api.post<Schemas["FormReceipt"]>(`${path}?wait=${WAIT_SECONDS}`, body, options),
      );
    },
  });
  if (send.data) {
    return (
      <div role="status">
        <Empty icon={<CircleCheck />} title="Sent">
          <span className="typed-text">{send.data.message ?? "Thank you. Your answers have been received."}</span>
        </Empty>
      </div>
    );
  }
  const faults = faultsOf(send.error);
  return (
    <VisitorFiles value={files}>
      <InputForm
        fields={form.input}
        checkAt={`${path}check/`}
        action="Send"
        pending={send.isPending}
        faults={faults}
        onSubmit={send.mutate}
      >
        {form.input.some(takesFiles) && <Caption>{filesLimit(form.maxFileBytes)}</Caption>}
        <Failure
          error={areOnFields(faults, form.input) ? new Error("Nothing was sent. Check the marked fields.") : send.error}
        />
      </InputForm>
    </VisitorFiles>
  );
}
