import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { api, API_ROOT } from "../api/client";
import type { StoredFile } from "../api/schema";
import { showSize } from "./format";

export function FileLink({ id }: { id: string }) {
  const path = `files/${encodeURIComponent(id)}/`;
  const { data, error } = useQuery({
    queryKey: ["file", id],
    queryFn: () => api.get<StoredFile>(path),
    staleTime: Infinity,
  });
  if (!data) {
    return (
      <Text span inherit c="dimmed">
        {error ? "A file that cannot be opened" : "A file"}
      </Text>
    );
  }
  return (
    <Anchor href={`${API_ROOT}${path}content/`} download inherit>
      <Paperclip size={14} className="inline-icon" /> {data.name} ({showSize(data.size)})
    </Anchor>
  );
}
