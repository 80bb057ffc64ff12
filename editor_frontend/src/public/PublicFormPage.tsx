import { Paper } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CirclePause } from "lucide-react";
import { useState } from "react";
import { api, ApiError, faultsOf } from "../api/client";
import { stringifyJson, type JsonObject } from "../api/json";
import type { Field } from "../api/language";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { areOnFields } from "../ui/form/draft";
import { InputForm } from "../ui/form/InputForm";
import { formWidth } from "../ui/form/ListInput";
import { useSendOnce } from "../ui/form/sendingKey";
import { VisitorFiles } from "../ui/form/visitor";
import { LOCALE } from "../flow/format";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/States";
import { Caption } from "../ui/text";

type Form = Omit<Schemas["PublicForm"], "input"> & { input: Field[] };

const WAIT_SECONDS = 20;
const takesFiles = (field: Omit<Field, "name">): boolean =>
  field.type === "file" || (field.items ? takesFiles(field.items) : !!field.fields?.some(takesFiles));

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
  const limit = `Files can be up to ${form.maxFileBytes / 2 ** 20} MB together.`;
  const send = useMutation({
    mutationFn: (input: JsonObject) => {
      const answers = stringifyJson({ input, locale: LOCALE });
      const chosen = [...files].filter(([key]) => answers.includes(key));
      if (chosen.reduce((sum, [, file]) => sum + file.size, 0) > form.maxFileBytes) throw new Error(limit);
      const body = new FormData();
      body.set("answers", answers);
      for (const [key, file] of chosen) body.set(key, file);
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
        {form.input.some(takesFiles) && <Caption>{limit}</Caption>}
        <Failure
          error={areOnFields(faults, form.input) ? new Error("Nothing was sent. Check the marked fields.") : send.error}
        />
      </InputForm>
    </VisitorFiles>
  );
}
