import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ApiError, api } from "../api/client";
import type { Json } from "../api/json";
import type { Fault } from "../api/language";
import { useMe } from "../api/people";
import { invalidate } from "../api/queries";
import { type DataTable, type TableRow, rowPath } from "../api/tables";
import { LOCALE, plural } from "../flow/format";
import { asSent } from "../ui/form/draft";
import { unsent } from "../ui/form/unsent";
import { notifyDone } from "../ui/notify";
import { type Draft, caughtUp } from "./drafts";

/** As many as the server takes in one request. */
export const MOST_DRAFTS = 1_000;

/** The server's refusal of one row, with its faults placed as in that row's form. */
export class RowRefusal extends Error {
  readonly draftId: string;
  readonly faults: Fault[];

  constructor(draftId: string, error: ApiError) {
    super(error.message.replace(/^Nothing was changed\. Row \d+: /, ""));
    this.draftId = draftId;
    this.faults = error.faults.map((fault) => ({ ...fault, at: fault.at.replace(/^\/edits\/\d+\/values/, "") }));
  }
}

async function currentRow(table: DataTable, row: TableRow): Promise<TableRow | null> {
  try {
    return await api.get<TableRow>(rowPath(table, row));
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

/** All or nothing. False if one of them clashes with someone else's change, which `update` is then told. */
async function saveAll(table: DataTable, drafts: Draft[], update: (drafts: Draft[]) => void): Promise<boolean> {
  if (drafts.some(({ theirs }) => theirs !== undefined)) return false;
  const edits = drafts.map(({ base, typed }) => ({ key: base?.key, revision: base?.revision, values: asSent(typed) }));
  try {
    await api.post(`tables/${table.id}/edits/`, { edits, locale: LOCALE });
    return true;
  } catch (error) {
    if (!(error instanceof ApiError) || ![404, 409, 422].includes(error.status)) throw error;
    const index = drafts.length === 1 ? 0 : error.problem.edit;
    const draft = typeof index === "number" ? drafts[index] : undefined;
    if (!draft) throw error;
    const theirs = draft.base && error.status !== 422 ? await currentRow(table, draft.base) : draft.base;
    if (theirs === undefined || theirs?.revision === draft.base?.revision) throw new RowRefusal(draft.id, error);
    const next = caughtUp(draft, theirs);
    update([next]);
    return saveAll(table, drafts.with(drafts.indexOf(draft), next), update);
  }
}

/** The unsaved rows of a table. They outlast a reload, and a refusal of any kind. */
export function useDrafts(table: DataTable) {
  const { name } = useMe();
  const [drafts, setDrafts] = useState(
    () => (unsent(name, "table").read(table.id)?.drafts ?? []) as unknown as Draft[],
  );
  useEffect(() => {
    const kept = unsent(name, "table");
    if (drafts.length) kept.keep(table.id, { drafts: drafts as unknown as Json });
    else kept.forget(table.id);
  }, [name, table.id, drafts]);

  const update = (changed: Draft[]) =>
    setDrafts((old) =>
      [...new Map([...old, ...changed].map((draft) => [draft.id, draft])).values()].filter(
        ({ typed }) => Object.keys(typed).length > 0,
      ),
    );
  const save = useMutation({
    mutationFn: async (sent: Draft[]) => {
      const isSaved = await saveAll(table, sent, update);
      await invalidate(["table", table.id]);
      if (!isSaved) return false;
      update(sent.map(({ id }) => ({ id, typed: {} })));
      notifyDone(`${plural(sent.length, "row")} saved.`);
      return true;
    },
  });
  return {
    drafts,
    save,
    refusal: save.error instanceof RowRefusal ? save.error : undefined,
    update: (changed: Draft[]) => {
      const refused = save.error instanceof RowRefusal && save.error.draftId;
      if (changed.some(({ id }) => id === refused)) save.reset();
      update(changed);
    },
    discard: () => {
      save.reset();
      setDrafts([]);
    },
  };
}

export type Drafts = ReturnType<typeof useDrafts>;
