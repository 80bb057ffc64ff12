import { Alert } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { Sentences } from "../ui/Sentences";
import type { PublishPreview } from "./publishPreview";

export function PublishWarnings({ preview }: { preview: PublishPreview | undefined }) {
  const groups = [
    { title: "This is not the newest version", sentences: preview?.passesOver ?? [] },
    { title: "Publishing it would stop these", sentences: preview?.breaks ?? [] },
  ];
  return groups.map(
    ({ title, sentences }) =>
      sentences.length > 0 && (
        <Alert key={title} color="red" icon={<TriangleAlert size={18} />} title={title}>
          <Sentences sentences={sentences} />
        </Alert>
      ),
  );
}
