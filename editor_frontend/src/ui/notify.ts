import { notifications } from "@mantine/notifications";

export function notifyDone(message: string): void {
  notifications.show({ message, color: "teal", role: "status" });
}

/** Says why nothing happened, where nothing went wrong either. */
export function notifyRefusal(message: string): void {
  notifications.show({ message, color: "yellow", autoClose: 10_000 });
}

export function notifyFailure(error: unknown): void {
  notifications.show({
    message: error instanceof Error ? error.message : String(error),
    color: "red",
    autoClose: 10_000,
  });
}
