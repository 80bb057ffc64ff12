export const DELIVERIES = {
  queued: { color: "gray", words: "The mail has not been sent yet." },
  retrying: { color: "yellow", words: "The mail could not be sent. It will be tried again." },
  failed: { color: "red", words: "The mail server did not take the mail, so they have no link." },
  sent: { color: "teal", words: "The mail has been sent." },
};
