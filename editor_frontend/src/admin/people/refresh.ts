import { queryClient } from "../../api/queries";

const LISTS = ["people", "invitations", "groups", "tokens", "directory", "me"];

/** A change of one person can show in all of these. */
export async function refreshPeople(): Promise<void> {
  await Promise.all(LISTS.map((key) => queryClient.invalidateQueries({ queryKey: [key] })));
}
