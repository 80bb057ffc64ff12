import type { VersionSummary } from "../api/schema";
import { Caption } from "../ui/text";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";

/** Each time that a version went live, oldest first. */
export function Publications({ publications }: Pick<VersionSummary, "publications">) {
  return publications.map(({ by, at, approvedBy }, index) => (
    <Caption key={index}>
      Published {index > 0 && "again "}by {nameOf(by)}
      {approvedBy && `, approved by ${nameOf(approvedBy)}`}, <Time at={at} />
    </Caption>
  ));
}

/** The line under the name of a flow, agent or team that is being edited. */
export function versionStatus(version: number, published: number | null, isDirty: boolean): string {
  const other = published === null ? "Not published" : `Version ${published} is published`;
  return `Version ${version} · ${published === version ? "Published" : other}${isDirty ? " · Unsaved changes" : ""}`;
}
