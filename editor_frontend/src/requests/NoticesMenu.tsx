import { Indicator, Menu, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Bell, CheckCheck } from "lucide-react";
import { Link } from "wouter";
import { api, withQuery } from "../api/client";
import { queryClient, useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { useStranded } from "../inbox/useStranded";
import { isolated } from "../ui/direction";
import { humanize, plural } from "../flow/format";
import { notifyFailure } from "../ui/notify";
import { IconButton } from "../ui/buttons";
import { Time } from "../ui/Time";

type Notice = Schemas["NoticeView"];

const REFRESH_MS = 20_000;
const KEY = ["notices"];
const ENDINGS = {
  completed: "finished",
  failed: "could not be finished",
  cancelled: "cancelled",
  "sent-back": "sent back to you",
};

function inWords({ kind, count, flowName, run }: Notice): string {
  if (kind === "refused-trigger" || !run) return `A trigger could not start a run of “${flowName}”`;
  if (kind === "owned-failure") {
    if (count > 1) return `${plural(count, "run")} of “${flowName}” failed`;
    return `A run of your flow ${run.needsAttention ? "needs attention" : "failed"}: ${isolated(run.title)}`;
  }
  if (kind === "commented")
    return count > 1
      ? `${plural(count, "new message")} on your requests for “${flowName}”`
      : `${isolated(run.title)}: a new message`;
  // Some of them may have been refused, which “finished” would hide.
  if (count > 1 && kind === "completed") return `${plural(count, "request")} for “${flowName}” ended. See how`;
  if (count > 1) return `${plural(count, "request")} for “${flowName}”: ${ENDINGS[kind]}`;
  return `${isolated(run.title)}: ${run.outcome ? humanize(run.outcome) : ENDINGS[kind]}`;
}

function placeOf({ kind, count, flowId, run }: Notice): string {
  if (!run) return withQuery(`/flows/${flowId}/`, { panel: "triggers" });
  if (kind === "commented" || (kind === "sent-back" && count === 1)) return `/requests/${run.id}/`;
  if (count === 1) return `/runs/${run.id}/`;
  return kind === "owned-failure"
    ? withQuery("/runs/", { flow: flowId, status: "failed" })
    : withQuery("/requests/", { status: kind });
}

/** Results of one's own requests, failures of one's flows and triggers, and for an admin the cards that need reassigning. */
export function NoticesMenu() {
  const stranded = useStranded(3 * REFRESH_MS);
  const query = useGet<Schemas["Notices"]>(KEY, "notices/", { refetchInterval: REFRESH_MS });
  const dismiss = useMutation({
    mutationFn: (seen: Notice[]) =>
      api.post("notices/dismiss/", { seen: seen.map(({ id, count }) => ({ id, count })) }),
    onSuccess: async (left) => {
      await queryClient.cancelQueries({ queryKey: KEY }); // or an older reply could bring them back
      queryClient.setQueryData(KEY, left);
    },
    onError: notifyFailure,
  });
  const notices = query.data?.results ?? [];
  const unread = notices.length + Math.sign(stranded);
  return (
    <Menu
      position="bottom-end"
      width={330}
      shadow="md"
      withInitialFocusPlaceholder={false}
      onOpen={() => void query.refetch()}
    >
      <Indicator ml="auto" mr={-16} display="flex" color="red" offset={7} disabled={!unread}>
        <Menu.Target>
          <IconButton size="lg" aria-label={unread ? `News, ${unread} unread` : "News"}>
            <Bell size={19} />
          </IconButton>
        </Menu.Target>
      </Indicator>
      <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto", overflowWrap: "anywhere" }}>
        {!unread && <Menu.Label>{query.error?.message ?? "Nothing new"}</Menu.Label>}
        {stranded > 0 && (
          <Menu.Item component={Link} href="/inbox/all/?stranded=true">
            Too few people are left to answer {plural(stranded, "card")}
          </Menu.Item>
        )}
        {notices.map((notice) => (
          <Menu.Item key={notice.id} component={Link} href={placeOf(notice)} onClick={() => dismiss.mutate([notice])}>
            {inWords(notice)}
            <Text size="xs">
              <Time at={notice.at} />
            </Text>
          </Menu.Item>
        ))}
        <Menu.Divider />
        {notices.length > 0 && (
          <Menu.Item leftSection={<CheckCheck size={16} />} onClick={() => dismiss.mutate(notices)}>
            Mark all as read
          </Menu.Item>
        )}
        <Menu.Item component={Link} href="/requests/">
          See all my requests
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
