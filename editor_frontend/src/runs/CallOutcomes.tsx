import { Alert, Text } from "@mantine/core";
import { callsInWords, type Call } from "./calls";

interface Props {
  calls: Call[];
  gap?: string | null;
  /** They cannot ask the service. */
  forRequester?: boolean;
}

/** What became of these calls. Where one may have happened unseen, it says what to do. */
export function CallOutcomes({ calls, gap, forRequester }: Props) {
  if (!calls.length && !gap) return null;
  const isSending = calls.some(({ outcome }) => outcome === "sending");
  const inDoubt = !!gap || calls.some((call) => call.inDoubt);
  return (
    <Alert role="note" aria-label="Calls to other systems" color={inDoubt || isSending ? "yellow" : "gray"} p="xs">
      {[...callsInWords(calls), ...(gap ? [gap] : [])].map((sentence) => (
        <Text key={sentence} size="sm" fw={550}>
          {sentence}
        </Text>
      ))}
      {isSending && <Text size="sm">A call that has left cannot be called back, and may still go through.</Text>}
      {inDoubt && (
        <Text size="sm">
          {forRequester
            ? "It may have gone through: do not send it again."
            : "It may have gone through. Check with the service before you send it again."}
        </Text>
      )}
    </Alert>
  );
}
