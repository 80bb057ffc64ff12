// The rules of a form follow when one of its fields, or one of their choices, is renamed.
import { CHOICE, fieldsAlong, formKey, type Level, mapFields } from "./formScope";
import type { Field, Flow, Spot } from "./model";
import { formatPath, normalPath, parsePath, statePath } from "./paths";
import { findStep, read, write } from "./places";
import { type Rewrite, rewriteRules } from "./references";
import { same } from "./tree";

function rewriteForm(flow: Flow, { step }: Spot, rewriteAt: (levels: Level[]) => Rewrite): Flow {
  const key = formKey(findStep(flow, step));
  const fields = key && (read(flow, { step, keys: [key] }) as Field[] | undefined);
  if (!key || !fields) return flow;
  const changed = mapFields(fields, (field, levels) => rewriteRules(field, [], rewriteAt(levels)));
  return write(flow, { step, keys: [key] }, changed);
}

/** Leaves the field's own name to the caller. */
export function followField(flow: Flow, field: Spot, to: string): Flow {
  const renamed = read(flow, field);
  return rewriteForm(flow, field, (levels) => ({
    path(text) {
      const path = parsePath(text);
      const index = fieldsAlong(text, levels)?.indexOf(renamed as Field) ?? -1;
      return path && index >= 0 ? formatPath({ ...path, keys: path.keys.with(index, to) }) : text;
    },
  }));
}

/** `holder` has the options: a field, a list's item or a card. */
export function followOption(flow: Flow, holder: Spot, from: string, to: string): Flow {
  const owner = read(flow, holder);
  return rewriteForm(flow, holder, (levels) => ({
    comparison(comparison) {
      const { path = "", value } = comparison;
      const along = fieldsAlong(path, levels);
      const field = along?.at(-1);
      const isOwn = along
        ? field === owner || field?.items === owner
        : holder.keys.length === 0 && normalPath(path) === statePath(CHOICE);
      return isOwn && value === from ? { ...comparison, value: to } : comparison;
    },
  }));
}

/** For each path in the form's rules, how far in the level lies that has its field. */
function depthsRead(flow: Flow, spot: Spot): number[] {
  const depths: number[] = [];
  rewriteForm(flow, spot, (levels) => ({
    path(text) {
      const [first] = fieldsAlong(text, levels) ?? [];
      depths.push(levels.findIndex(({ fields }) => first && fields.includes(first)));
      return text;
    },
  }));
  return depths;
}

/** Whether, under the new name, some rule would read a namesake in place of the value that it reads now. */
export function wouldBeMistaken(flow: Flow, field: Spot, to: string): boolean {
  const renamed = write(followField(flow, field, to), { ...field, keys: [...field.keys, "name"] }, to);
  const after = depthsRead(renamed, field);
  // On the start form, a path that no field answers to is broken, and the new name may be what mends it.
  const before = depthsRead(flow, field).map((depth, index) =>
    depth < 0 && field.step === null ? after[index] : depth,
  );
  return !same(before, after);
}
