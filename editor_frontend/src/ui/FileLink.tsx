import { Anchor } from "@mantine/core";
import { Paperclip } from "lucide-react";
import { createContext, use } from "react";
import { API_ROOT } from "../api/client";
import { useGet } from "../api/queries";
import type { StoredFile } from "../api/schema";
import { isolated } from "./direction";
import { showSize } from "../flow/format";
import { Faint } from "./text";

/** Where files are read from. A guest has no login, and reads those of their card through their link. */
export const FilesPath = createContext("files/");

export const useFilePath = (id: string) => `${use(FilesPath)}${encodeURIComponent(id)}/`;

export const useStoredFile = (id: string) => useGet<StoredFile>(["file", id], useFilePath(id), { staleTime: Infinity });

export function FileLink({ id }: { id: string }) {
  const { data, error } = useStoredFile(id);
  const path = useFilePath(id);
  if (!data) {
    return <Faint>{error ? "A file that cannot be opened" : "A file"}</Faint>;
  }
  return (
    <Anchor href={`${API_ROOT}${path}content/`} download inherit>
      <Paperclip size={14} className="inline-icon" /> {isolated(data.name)} ({showSize(data.size)})
    </Anchor>
  );
}
