/** People as screens show them. The API and the history go by user names, which never change. */
import { directoryQuery } from "../api/people";
import { queryClient } from "../api/queries";
import type { Directory } from "../api/schema";
import { showList } from "../flow/format";
import { weakMemoize } from "../flow/memoize";
import { isolated } from "./direction";

const GUEST = /^guest <(.+)>$/;

/** Where two people would look alike, a full name is followed by the user name. */
const shownNames = weakMemoize(({ people, fullNames = {} }: Directory) => {
  const named = new Map(Object.entries(fullNames));
  const looks = [...named.values(), ...people.filter((name) => !named.has(name))];
  const counts = new Map<string, number>();
  for (const look of looks) counts.set(look.toLowerCase(), (counts.get(look.toLowerCase()) ?? 0) + 1);
  const isShared = (full: string) => counts.get(full.toLowerCase()) !== 1;
  return new Map([...named].map(([name, full]) => [name, isShared(full) ? `${full} (${name})` : full]));
});

/** Anything that is nobody's user name stays as it is. The app loads the directory before it draws a page. */
export function nameOf(name: string | null | undefined): string {
  const directory = queryClient.getQueryData(directoryQuery.queryKey);
  // The audit log calls every guest “guest”, which could be someone's user name too.
  const shown = name && name !== "guest" && directory && shownNames(directory).get(name);
  return isolated(shown || (name ?? "").replace(GUEST, "guest ($1)"));
}

export const namesOf = (names: readonly string[] | null | undefined) => showList((names ?? []).map(nameOf));

/** For a picker of people. */
export const personOptions = (names: Iterable<string>) =>
  [...new Set(names)].map((value) => ({ value, label: nameOf(value) }));
