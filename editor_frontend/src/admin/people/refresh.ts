import { invalidate } from "../../api/queries";

/** A change of one person can show in all of these. */
export const refreshPeople = () =>
  invalidate(["people"], ["invitations"], ["groups"], ["tokens"], ["directory"], ["me"]);
