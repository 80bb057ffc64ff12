import { Anchor } from "@mantine/core";
import { Paperclip } from "lucide-react";
import { API_ROOT } from "../api/client";
import { useGet } from "../api/queries";
import type { StoredFile } from "../api/schema";
import { isolated } from "./direction";
import { showSize } from "../flow/format";
import { Faint } from "./text";

const pathOf = (id: string) => `files/${encodeURIComponent(id)}/`;

export const useStoredFile = (id: string) => useGet<StoredFile>(["file", id], pathOf(id), { staleTime: Infinity });

export function FileLink({ id }: { id: string }) {
  const { data, error } = useStoredFile(id);
  if (!data) {
    return <Faint>{error ? "A file that cannot be opened" : "A file"}</Faint>;
  }
  return (
    <Anchor href={`${API_ROOT}${pathOf(id)}content/`} download inherit>
      <Paperclip size={14} className="inline-icon" /> {isolated(data.name)} ({showSize(data.size)})
    </Anchor>
  );
}
