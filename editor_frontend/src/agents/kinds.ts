/** Agents and teams are kept alike. This is all that tells them apart outside their forms. */
import { queryOptions } from "@tanstack/react-query";
import type { JsonObject } from "../api/json";
import { getAll } from "../api/paging";
import type { AgentOrTeam } from "../api/schema";

export type Kind = "agent" | "team";

export const KINDS = {
  agent: {
    title: "AI agents",
    about: "A model with instructions and tools, for your flows to ask.",
    example: "Mail sorter",
    blank: {} as JsonObject,
  },
  team: {
    title: "AI teams",
    about: "Several agents that work on one task.",
    example: "Writer and reviewer",
    blank: { process: "sequential", members: [{}], budget: { maxSteps: 50 } } as JsonObject,
  },
};

export const crewQuery = (kind: Kind) =>
  queryOptions({
    queryKey: [kind, "all"],
    queryFn: () => getAll<AgentOrTeam>(`${kind}s/`),
    // One is often made in another tab, to be picked in this one.
    refetchOnWindowFocus: "always",
  });

export const publishedQuery = (kind: Kind) =>
  queryOptions({ ...crewQuery(kind), select: (all) => all.filter((entry) => entry.publishedVersion !== null) });
