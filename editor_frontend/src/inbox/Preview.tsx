import { Group, Modal, Skeleton, Stack, Text, UnstyledButton } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { API_ROOT, ApiError } from "../api/client";
import type { JsonObject } from "../api/json";
import type { StoredFile } from "../api/schema";
import { useFilePath, useStoredFile } from "../ui/FileLink";
import { SmallButton } from "../ui/buttons";
import { Caption, Note } from "../ui/text";
import classes from "./inbox.module.css";

const HAS_PREVIEW = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/;

async function fetchPage(path: string, page: number, signal: AbortSignal) {
  const response = await fetch(`${API_ROOT}${path}preview/?page=${page}`, { signal });
  if (!response.ok) throw new ApiError(response.status, (await response.json().catch(() => ({}))) as JsonObject);
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((resolve) => (reader.onloadend = resolve));
  return { picture: reader.result as string, pages: Number(response.headers.get("Flowstudio-Pages")) };
}

/** The pictures and PDF files among a card's files. The server draws a PDF, so that a phone shows it too. */
export function Previews({ files }: { files: string[] }) {
  return files.map((id) => <PreviewIfAny key={id} id={id} />);
}

function PreviewIfAny({ id }: { id: string }) {
  const { data } = useStoredFile(id);
  return data && HAS_PREVIEW.test(data.mediaType) && <Preview file={data} />;
}

function Preview({ file }: { file: StoredFile }) {
  const [page, setPage] = useState(1);
  const [enlarged, setEnlarged] = useState(false);
  const path = useFilePath(file.id);
  const { ref, entry } = useIntersection({ rootMargin: "400px" });
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["preview", file.id, page],
    queryFn: ({ signal }) => fetchPage(path, page, signal),
    enabled: !!entry?.isIntersecting || enlarged,
    staleTime: Infinity,
  });
  // Remembered, so that a page which fails to load still leads on to the others.
  const [pages, setPages] = useState(1);
  if (data && data.pages !== pages) setPages(data.pages);
  const picture = data && <img src={data.picture} alt={`Preview of ${file.name}`} />;
  const failure = error && (
    <Stack role="alert" align="center" gap="xs" p="md">
      <Note ta="center">{error instanceof ApiError ? error.message : "This page could not be loaded."}</Note>
      <SmallButton loading={isFetching} onClick={() => void refetch()}>
        Try again
      </SmallButton>
    </Stack>
  );
  const pager = pages > 1 && (
    <Group gap="xs" wrap="nowrap" flex="none">
      <SmallButton disabled={page === 1} onClick={() => setPage(page - 1)}>
        Previous
      </SmallButton>
      <Text size="xs" role="status">
        Page {page} of {pages}
      </Text>
      <SmallButton disabled={page >= pages} onClick={() => setPage(page + 1)}>
        Next
      </SmallButton>
    </Group>
  );
  // The frame has its size from the start, so that no answer button moves when the picture comes.
  return (
    <Stack ref={ref} gap={4}>
      <div className={classes.preview}>
        {data ? (
          <UnstyledButton aria-label={`Enlarge ${file.name}`} onClick={() => setEnlarged(true)}>
            {picture}
          </UnstyledButton>
        ) : (
          failure || <Skeleton h="100%" />
        )}
      </div>
      <Group justify="space-between" wrap="nowrap" h={30}>
        <Caption truncate>{file.name}</Caption>
        {pager}
      </Group>
      <Modal opened={enlarged} onClose={() => setEnlarged(false)} title={file.name} fullScreen>
        <Stack align="center" className={classes.enlarged}>
          {pager}
          {picture ?? failure}
        </Stack>
      </Modal>
    </Stack>
  );
}
