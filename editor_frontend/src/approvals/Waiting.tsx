import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import { withQuery } from "../api/client";
import type { Page } from "../api/paging";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { nameOf } from "../ui/names";
import { whoMayApprove } from "./wording";

type PublishRequest = Schemas["PublishRequestSummary"];

/** Shows the open request to publish this flow, agent or team, if there is one. */
export function Waiting({ kind, id, children }: { kind: PublishRequest["kind"]; id: string; children: ReactNode }) {
  const waiting = useGet<Page<PublishRequest>>(
    ["publish-requests", kind, id],
    withQuery("publish-requests/", { kind, subject: id, open: true }),
    { gcTime: 0 },
  ).data?.results[0];
  if (!waiting) return null;
  return (
    <Alert color="yellow" title={`Version ${waiting.version} is waiting for approval`}>
      {nameOf(waiting.requestedBy)} asked for it. {whoMayApprove(waiting.approvers)} {children}
    </Alert>
  );
}
