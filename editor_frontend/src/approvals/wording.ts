import { plural, showList } from "../flow/format";
import { nameOf } from "../ui/names";

export function whoMayApprove(people: string[]): string {
  const names = people.map(nameOf);
  if (!names.length) return "Nobody can approve it yet: it takes an author or admin who had no hand in the changes.";
  const shown = names.length > 4 ? [...names.slice(0, 3), plural(names.length - 3, "other")] : names;
  return `${showList(shown, "or")} can approve it.`;
}
