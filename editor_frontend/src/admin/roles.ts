import type { Role } from "../api/schema";

export const ROLES: Record<Role, { label: string; may: string }> = {
  member: { label: "Member", may: "Starts published flows, and follows their own runs." },
  reviewer: { label: "Reviewer", may: "Answers the questions that are addressed to them." },
  author: { label: "Author", may: "Builds, tests and publishes flows, and manages their runs." },
  auditor: { label: "Auditor", may: "Reads every flow, run and record, and changes nothing." },
  admin: { label: "Admin", may: "Does all of that, and manages people." },
};

/** Everyone is a member, so that is said only of someone who is nothing else. */
export function rolesToShow(roles: Role[]): Role[] {
  const beyond = roles.filter((role) => role !== "member");
  return beyond.length ? beyond : ["member"];
}
