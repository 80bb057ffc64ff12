import { Alert, Center, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { useReachable } from "../api/reachability";
import { SmallButton } from "./buttons";
import { Note } from "./text";

export function Loading() {
  return (
    <Center p="xl" role="progressbar" aria-label="Loading">
      <Loader size="sm" />
    </Center>
  );
}

interface EmptyProps {
  icon: ReactNode;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon, title, children, action }: EmptyProps) {
  return (
    <Stack align="center" gap="xs" py={56} px="md" ta="center">
      <ThemeIcon size={56} radius="xl" variant="light" aria-hidden>
        {icon}
      </ThemeIcon>
      <Text fw={600} size="lg">
        {title}
      </Text>
      <Note maw={420}>{children}</Note>
      {action}
    </Stack>
  );
}

interface FailureProps {
  error: Error | null | undefined;
  retry?: () => unknown;
  /** What to do about a call that got no answer, once the server is back. */
  whenBack?: string;
}

/** Draws nothing without an error, so it can stand wherever one may come. */
export function Failure({ error, retry, whenBack = "Try again." }: FailureProps) {
  const reachable = useReachable();
  if (!error) return null;
  const isBack = reachable && error instanceof ApiError && error.status === 0;
  return (
    <Alert color="red" icon={<CircleAlert size={18} />}>
      <Stack gap="xs" align="flex-start">
        {isBack ? `The connection was lost, and is back. ${whenBack}` : error.message}
        {retry && <SmallButton onClick={() => void retry()}>Try again</SmallButton>}
      </Stack>
    </Alert>
  );
}

/** What stands in for a query's data until it is there. */
export function Pending({ query }: { query: { error: Error | null; refetch: () => unknown } }) {
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}
