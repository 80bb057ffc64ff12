import type { VersionSummary } from "../api/schema";
import { Caption } from "../ui/text";
import { Time } from "../ui/Time";

/** Each time that a version went live, oldest first. */
export function Publications({ publications }: Pick<VersionSummary, "publications">) {
  return publications.map(({ by, at, approvedBy }, index) => (
    <Caption key={index}>
      Published {index > 0 && "again "}by {by}
      {approvedBy && `, approved by ${approvedBy}`}, <Time at={at} />
    </Caption>
  ));
}
