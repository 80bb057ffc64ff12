import { PasswordInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useInputState("");
  const [next, setNext] = useInputState("");
  const change = useMutation({
    mutationFn: () => api.post("me/password/", { current, new: next }),
    onSuccess: () => {
      notifyDone("Your password is changed.");
      onClose();
    },
    gcTime: 0,
  });
  return (
    <FormDialog
      title="Change your password"
      action="Change it"
      ready={!!current && !!next}
      mutation={change}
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
    </FormDialog>
  );
}
