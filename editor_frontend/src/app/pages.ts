import { lazy, type ComponentType } from "react";
import type { May } from "../api/people";

function page(path: string, load: () => Promise<{ default: ComponentType }>, needs?: keyof May) {
  return { path, load, needs, Content: lazy(load) };
}

export const PAGES = [
  page("/flows/", () => import("../flows/FlowsPage")),
  page("/flows/:id/", () => import("./EditorRoute")),
  page("/flows/:id/start/", () => import("../flows/StartPage")),
  page("/runs/", () => import("../runs/RunsPage")),
  page("/runs/:id/", () => import("../runs/RunPage")),
  page("/inbox/", () => import("../inbox/InboxPage")),
  page("/audit/", () => import("../admin/AuditPage"), "audit"),
  page("/people/", () => import("../admin/PeoplePage"), "admin"),
  page("/account/", () => import("../admin/AccountPage")),
];
