/** The rules of a form live on the server. While someone types, it says what they come to. */
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { api, ApiError, mayPass } from "../../api/client";
import { parseJson, stringifyJson, type JsonObject } from "../../api/json";
import type { Field, ItemField } from "../../api/language";
import { queryClient } from "../../api/queries";
import type { Schemas } from "../../api/schema";
import { LOCALE } from "../../flow/format";
import { totalledColumns } from "../totals";
import { asSent } from "./draft";

const PAUSE_MS = 250;
const RETRY_MS = 3000;

/** Where a form is checked, and what is sent there beside the typed values. */
export interface FormSource {
  path: string;
  more?: object;
}

/** For a form in the editor, which the server does not have yet. */
export const draftSource = (fields: Field[], outside?: JsonObject | null): FormSource => ({
  path: "form-check/",
  more: { fields, outside },
});

export type FormCheck = Schemas["FormCheck"] & { input: JsonObject };

export interface FormRules {
  source: FormSource;
  /** The newest answer, which may be to something typed a moment ago. */
  check?: FormCheck;
  isCurrent: boolean;
  error: Error | null;
}

export function needsCheck(field: ItemField & Partial<Field>): boolean {
  const { showIf, requiredIf, calculate, min, max, format, items, fields } = field;
  if (field.fromTable ?? field.lookUp) return true;
  if ((showIf ?? requiredIf ?? calculate ?? min ?? max) != null || (format && format !== "long")) return true;
  return items ? totalledColumns(items).length > 0 || needsCheck(items) : !!fields?.some(needsCheck);
}

const willPass = (error: unknown) => mayPass(error) || (error instanceof ApiError && error.status === 429);

const questionFor = ({ more }: FormSource, typed: JsonObject) =>
  stringifyJson({ ...more, input: asSent(typed), locale: LOCALE });

const checkQuery = (path: string, question: string) =>
  queryOptions({
    queryKey: ["form-check", path, question],
    queryFn: async ({ signal }): Promise<FormCheck> => {
      const body = parseJson(question) as { input: JsonObject };
      return { ...(await api.post<Schemas["FormCheck"]>(path, body, { signal })), input: body.input };
    },
    gcTime: 0,
    retry: false,
    structuralSharing: false,
  });

export const checkNow = (source: FormSource, typed: JsonObject) =>
  queryClient.fetchQuery(checkQuery(source.path, questionFor(source, typed)));

/** Undefined for a form without rules, which asks nothing. */
export function useFormCheck(fields: Field[], typed: JsonObject, source: FormSource): FormRules | undefined {
  const enabled = fields.some(needsCheck);
  const question = enabled ? questionFor(source, typed) : "";
  const [asked] = useDebouncedValue(question, PAUSE_MS);
  const query = useQuery({
    ...checkQuery(source.path, asked),
    enabled: enabled && asked !== "",
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => willPass(state.error) && RETRY_MS,
  });
  if (!enabled) return undefined;
  return {
    source,
    check: query.error ? undefined : query.data,
    isCurrent: asked === question && !query.isPlaceholderData && !query.isPending,
    error: query.error,
  };
}
