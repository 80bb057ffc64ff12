import { Alert, Button, Image, Loader, Modal, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import { Note } from "../../ui/text";
import { useEditor } from "../context";

export function PreviewButton({ step }: { step: string | null | undefined }) {
  const { flow } = useEditor();
  const preview = useMutation({
    mutationFn: () => api.post<{ pages: string[] }>("documents/preview/", { definition: flow, step }),
  });
  return (
    <>
      <Button variant="default" size="xs" onClick={() => preview.mutate()}>
        Preview
      </Button>
      <Modal opened={!preview.isIdle} onClose={preview.reset} title="Preview" size="xl">
        <Stack>
          <Note>The values are examples. A run puts in its own.</Note>
          {preview.isPending && <Loader mx="auto" role="status" aria-label="Drawing the document" />}
          {preview.error && <Alert color="red">{preview.error.message}</Alert>}
          {preview.data?.pages.map((page, index) => (
            <Image key={index} src={page} alt={`Page ${index + 1}`} bd="1px solid gray.4" />
          ))}
        </Stack>
      </Modal>
    </>
  );
}
