import { expect, test } from "vitest";
import { fromCron, toCron } from "./rhythm";

test.each([
  ["*/5 * * * *", { repeat: "minutes", minutes: "5" }],
  ["0 * * * *", { repeat: "hour" }],
  ["30 2 * * *", { repeat: "day", time: "02:30" }],
  ["5 17 * * 1-5", { repeat: "weekdays", time: "17:05" }],
  ["0 0 * * 0", { repeat: "week", weekday: "0" }],
  ["0 8 L * *", { repeat: "month", monthDay: "L" }],
  ["*/7 * * * *", { repeat: "cron" }],
  ["0 9 1 1 *", { repeat: "cron" }],
])("%s opens as it was picked, and is saved unchanged", (cron, picked) => {
  expect(fromCron(cron)).toMatchObject(picked);
  expect(toCron(fromCron(cron))).toBe(cron);
});
