import { PasswordInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api } from "../../api/client";
import { ActionDialog } from "../../ui/FormDialog";

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useInputState("");
  const [next, setNext] = useInputState("");
  return (
    <ActionDialog
      title="Change your password"
      action="Change it"
      ready={!!current && !!next}
      call={() => api.post("me/password/", { current, new: next })}
      done="Your password is changed."
      onClose={onClose}
    >
      <PasswordInput
        label="Current password"
        autoComplete="current-password"
        data-autofocus
        value={current}
        onChange={setCurrent}
      />
      <PasswordInput label="New password" autoComplete="new-password" value={next} onChange={setNext} />
    </ActionDialog>
  );
}
