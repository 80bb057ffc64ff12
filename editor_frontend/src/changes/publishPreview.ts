import { queryOptions } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Schemas } from "../api/schema";

export type PublishPreview = Schemas["PublishPreview"];

export const publishPreviewQuery = (kind: "flow" | "agent" | "team", id: string, version: number) =>
  queryOptions({
    queryKey: ["publish-preview", kind, id, version],
    queryFn: () => api.get<PublishPreview>(`${kind}s/${id}/publish/?version=${version}`),
    gcTime: 0,
  });

export const hasWarnings = ({ passesOver, breaks }: PublishPreview) => passesOver.length + breaks.length > 0;
