// Runs without a title all look alike, and no search finds them. So the title follows the start form
// until its author writes another, or clears it.
import type { Field, Flow } from "./model";
import { statePath } from "./paths";
import { slotFor } from "./templates";
import { setIn } from "./tree";

function proposedTitle(fields: Field[] = []): string | undefined {
  const required = fields.filter((field) => field.required !== false);
  const telling = [required.find(({ type }) => type === "text"), required.find(({ currency }) => currency)];
  return telling.flatMap((field) => (field?.name ? slotFor(statePath(field.name)) : [])).join(", ") || undefined;
}

export function syncRunTitle(before: Flow, after: Flow): Flow {
  const follows = after.input !== before.input && before.title === proposedTitle(before.input);
  return follows ? setIn(after, ["title"], proposedTitle(after.input)) : after;
}
