import { Modal, NavLink } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import type { Kind } from "./queries";

interface Props {
  kinds: Kind[];
  onChoose: (kind: Kind) => void;
  onClose: () => void;
}

export function KindDialog({ kinds, onChoose, onClose }: Props) {
  return (
    <Modal opened onClose={onClose} title="What do you want to connect?" size="lg">
      {kinds.map((kind) => (
        <NavLink
          key={kind.name}
          component="button"
          label={kind.title}
          description={kind.description}
          styles={{ label: { fontWeight: 600 } }}
          rightSection={<ChevronRight size={16} />}
          onClick={() => onChoose(kind)}
        />
      ))}
    </Modal>
  );
}
