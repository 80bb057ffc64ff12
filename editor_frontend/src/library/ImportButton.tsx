import { Alert, Button, FileButton, Modal, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { invalidate } from "../api/queries";
import type { Imported } from "../api/schema";
import { plural } from "../flow/format";
import { SecondaryButton } from "../ui/buttons";
import { Sentences } from "../ui/Sentences";
import { Failure } from "../ui/States";

export function ImportButton() {
  const forgetFile = useRef<() => void>(null);
  const upload = useMutation({
    mutationFn: (file: File) => api.post<Imported>("imports/", file),
    onSuccess: () => invalidate(["flows"]),
    onSettled: () => forgetFile.current?.(),
  });
  const { data, error } = upload;
  return (
    <>
      <FileButton
        resetRef={forgetFile}
        accept=".json,application/json"
        inputProps={{ "aria-label": "File to import" }}
        onChange={(file) => file && upload.mutate(file)}
      >
        {(props) => (
          <SecondaryButton {...props} leftSection={<Upload size={16} />} loading={upload.isPending}>
            Import
          </SecondaryButton>
        )}
      </FileButton>
      {(data ?? error) && (
        <Modal opened onClose={upload.reset} title={data ? "Imported" : "Nothing was imported"}>
          <Failure error={error} />
          {data && (
            <Stack>
              <Text size="sm">
                The file held {plural(data.imported.length, "flow")}. Nothing runs from it until you publish it.
              </Text>
              {data.startLimits.length > 0 && (
                <Alert title="Who may start">
                  <Sentences sentences={data.startLimits} />
                </Alert>
              )}
              {data.missing.length > 0 && (
                <Alert color="yellow" title="Still needed">
                  <Sentences sentences={data.missing} />
                </Alert>
              )}
              <Button component={Link} href={`/flows/${data.id}/`} ml="auto">
                Open the flow
              </Button>
            </Stack>
          )}
        </Modal>
      )}
    </>
  );
}
