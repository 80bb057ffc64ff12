import { Badge } from "@mantine/core";
import { Time, useNow } from "../ui/Time";

export function Expiry({ at }: { at: string | null }) {
  const now = useNow();
  if (!at) return "Never";
  return Date.parse(at) > now ? <Time at={at} /> : <Badge color="red">Expired</Badge>;
}
