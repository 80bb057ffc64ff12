import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { useMay } from "../api/people";
import type { Schemas } from "../api/schema";

/** For an admin, how many open cards too few people are left to answer. */
export function useStranded(refetchInterval: number): number {
  const query = useQuery({
    queryKey: ["open-cards", "stranded"],
    queryFn: () => api.get<Schemas["OpenCards"]>("open-cards/?stranded=true&limit=1"),
    enabled: useMay().admin,
    refetchInterval,
  });
  return query.data?.stranded ?? 0;
}
