import { Badge, Button } from "@mantine/core";
import { Stamp } from "lucide-react";
import { Link } from "wouter";
import { useMay, useMe } from "../api/people";
import { useGetAll } from "../api/queries";

/** A link to the requests for publishing, where the workspace has that rule. */
export function WaitingLink() {
  const { inspect } = useMay();
  const shown = useMe().workspace.secondPersonPublishes && inspect;
  const count = useGetAll(["publish-requests", "waiting"], "publish-requests/?open=true", { enabled: shown }).data
    ?.length;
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
