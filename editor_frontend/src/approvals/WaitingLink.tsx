import { Badge, Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Stamp } from "lucide-react";
import { Link } from "wouter";
import { getAll } from "../api/paging";
import { useMay, useMe } from "../api/people";

/** A link to the requests for publishing, where the workspace has that rule. */
export function WaitingLink() {
  const { inspect } = useMay();
  const shown = useMe().workspace.secondPersonPublishes && inspect;
  const count = useQuery({
    queryKey: ["publish-requests", "waiting"],
    queryFn: () => getAll("publish-requests/?open=true"),
    enabled: shown,
  }).data?.length;
  if (!shown) return null;
  return (
    <Button
      component={Link}
      href="/approvals/"
      variant="default"
      leftSection={<Stamp size={16} />}
      rightSection={
        !!count && (
          <Badge variant="filled" size="sm" px={6}>
            {count}
          </Badge>
        )
      }
    >
      Waiting to be published
    </Button>
  );
}
