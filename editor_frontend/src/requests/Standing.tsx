import { Paper, Stack } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { RequestView, Schemas } from "../api/schema";
import { CallOutcomes } from "../runs/CallOutcomes";
import { callsToMention } from "../runs/calls";
import { Banner, Status } from "../runs/StatusBanner";
import { TypedText } from "../ui/text";
import { KnownFiles } from "../ui/ValueView";

/** The answer to "where is it?". Someone who only had a card is given no `calls`. */
export function Standing({ request, calls }: { request: RequestView; calls?: Schemas["RunCalls"] }) {
  const { message = null, output = null, files = [] } = request.values ?? {};
  return (
    <Paper component="section" aria-label="Where it stands" withBorder p="md">
      <Stack gap="sm">
        {request.status === "failed" ? (
          <Banner color="red" icon={<CircleAlert size={18} />} title="This request could not be finished">
            <TypedText>{request.failure}</TypedText>
          </Banner>
        ) : (
          <KnownFiles value={files}>
            <Status run={{ ...request, message, output }} noun="request" />
          </KnownFiles>
        )}
        {calls && <CallOutcomes calls={callsToMention(request, calls.results)} gap={calls.gap} forRequester />}
      </Stack>
    </Paper>
  );
}
