// Warnings that come from the workspace around a flow: its people, its AI providers and its public link.
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { crewQuery } from "../agents/kinds";
import { getAll } from "../api/paging";
import { useMay } from "../api/people";
import type { Person } from "../api/schema";
import { connectionsQuery } from "../connections/queries";
import type { Flow, Step } from "../flow/model";
import { everyStep } from "../flow/places";
import { warningAt } from "../flow/slips";
import { understaffed } from "../flow/staffing";
import { getIn } from "../flow/tree";
import type { Problem } from "../flow/unfinished";
import { triggersQuery } from "./triggers/triggers";

const OPEN_TO_VISITORS =
  "The public link does not ask who sends the form, so a colleague who logs out can approve their own request. " +
  "Pause the link under Triggers, or have two people agree.";

const barsStarterAlone = (step: Step) => Boolean(step.excludeStarter) && Number(step.quorum ?? 1) < 2;

export function useWorkspaceWarnings(flowId: string, flow: Flow): Problem[] {
  const { author } = useMay();
  // Each is read only for a flow that needs it, and again on coming back from the tab in which it was mended.
  const when = (needs: (step: Step) => unknown) => ({
    enabled: author && everyStep(flow).some(needs),
    refetchOnWindowFocus: "always" as const,
  });
  const people = useQuery({
    queryKey: ["people", "all"],
    queryFn: () => getAll<Person>("people/"),
    ...when((step) => step.assignees),
  }).data;
  const agents = useQuery({ ...crewQuery("agent"), ...when((step) => step.agentId) }).data;
  const connections = useQuery({ ...connectionsQuery, ...when((step) => step.agentId) }).data;
  const triggers = useQuery({ ...triggersQuery(flowId), ...when(barsStarterAlone) }).data;

  return useMemo(() => {
    const warnings = people ? understaffed(flow, people) : [];
    const isPublic = triggers?.some(({ kind, paused }) => kind === "form" && !paused);
    for (const step of everyStep(flow)) {
      if (isPublic && barsStarterAlone(step)) warnings.push(warningAt(step, ["excludeStarter"], OPEN_TO_VISITORS));
      const agent = agents?.find(({ id }) => id === step.agentId);
      const provider = getIn(agent?.published, ["connection"]);
      if (typeof provider === "string" && connections?.every(({ name }) => name !== provider)) {
        const message = `This agent’s provider, “${provider}”, is not connected. Open the agent and choose one that is.`;
        warnings.push(warningAt(step, ["agentId"], message));
      }
    }
    return warnings;
  }, [flow, people, agents, connections, triggers]);
}
