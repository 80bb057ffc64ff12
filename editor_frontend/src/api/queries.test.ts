import { QueryObserver } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { invalidate, queryClient } from "./queries";

test("a list that is still loading when something changes shows the change", async () => {
  let stored = "signed out";
  const replies: (() => void)[] = [];
  const list = new QueryObserver(queryClient, {
    queryKey: ["connections"],
    queryFn: () => {
      const read = stored;
      return new Promise<string>((resolve) => replies.push(() => resolve(read)));
    },
  });
  const errors: unknown[] = [];
  const stop = list.subscribe(({ error }) => error && errors.push(error));

  stored = "signed in";
  const reloaded = invalidate(["connections"]);
  await new Promise((resolve) => setTimeout(resolve));
  for (const reply of replies) reply();
  await reloaded;

  expect([list.getCurrentResult().data, errors]).toEqual(["signed in", []]);
  stop();
});
