/** A schedule as it is picked in words, and the cron line for it. */

export const REPEATS = {
  minutes: "Every few minutes",
  hour: "Every hour",
  day: "Every day",
  weekdays: "Monday to Friday",
  week: "Every week",
  month: "Every month",
  cron: "Something else (cron)",
};
/** Only these divide an hour evenly. */
export const MINUTES = ["1", "2", "5", "10", "15", "20", "30"];
export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
/** A later day would leave months out. */
export const MONTH_DAYS = [...Array.from({ length: 28 }, (_, index) => String(index + 1)), "L"];

export interface Rhythm {
  repeat: keyof typeof REPEATS;
  minutes: string;
  time: string;
  weekday: string;
  monthDay: string;
  cron: string;
}

export function toCron({ repeat, minutes, time, weekday, monthDay, cron }: Rhythm): string {
  if (repeat === "cron") return cron;
  if (repeat === "minutes") return `*/${minutes} * * * *`;
  if (repeat === "hour") return "0 * * * *";
  const days = { day: "* * *", weekdays: "* * 1-5", week: `* * ${weekday}`, month: `${monthDay} * *` }[repeat];
  return time && `${time.split(":").slice(0, 2).map(Number).reverse().join(" ")} ${days}`;
}

/** In words, if some choice of them gives exactly this line. */
export function fromCron(cron: string): Rhythm {
  const [minute = "", hour = "", monthDay = "", , weekday = ""] = cron.split(" ");
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  const read = {
    minutes: MINUTES.find((step) => minute === `*/${step}`) ?? "15",
    time: /^\d\d:\d\d$/.test(time) ? time : "09:00",
    weekday: /^[0-6]$/.test(weekday) ? weekday : "1",
    monthDay: MONTH_DAYS.includes(monthDay) ? monthDay : "1",
    cron,
  };
  const repeats = Object.keys(REPEATS) as Rhythm["repeat"][];
  return { ...read, repeat: repeats.find((repeat) => toCron({ ...read, repeat }) === cron) ?? "cron" };
}
