import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";

export function notifyDone(message: string): void {
  notifications.show({ message, color: "teal", role: "status" });
}

/** Says why nothing happened, where nothing went wrong either. */
export function notifyRefusal(message: string): void {
  notifications.show({ message, color: "yellow", autoClose: 10_000 });
}

export function notifyFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  notifications.show({ message, color: "red", autoClose: 10_000 });
}

/** A call from a button or menu item that has no place for an error, so a failure becomes a notification. */
export function useAction<Reply, Given = void>(
  call: (given: Given) => Promise<Reply>,
  then?: (reply: Reply) => unknown,
) {
  return useMutation({ mutationFn: call, onSuccess: then, onError: notifyFailure, gcTime: 0 }); // a reply may be a secret link
}
