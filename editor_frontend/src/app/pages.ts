import type { ComponentType } from "react";
import type { May } from "../api/people";
import { lazyPage } from "./lazyPage";

function page(path: string, load: () => Promise<{ default: ComponentType }>, needs?: keyof May) {
  return { path, needs, ...lazyPage(load) };
}

export const PAGES = [
  page("/flows/", () => import("../library/FlowsPage")),
  page("/flows/:id/", () => import("./EditorRoute")),
  page("/flows/:id/start/", () => import("../library/StartPage")),
  page("/flows/:id/batches/", () => import("../batches/BatchesPage")),
  page("/flows/:id/register/", () => import("../register/RegisterPage")),
  page("/tables/", () => import("../tables/TablesPage")),
  page("/tables/:id/", () => import("../tables/TablePage")),
  page("/tables/:id/import/", () => import("../tables/ImportPage")),
  page("/agents/", () => import("../agents/ListPage"), "inspect"),
  page("/agents/:id/", () => import("../agents/DetailPage"), "inspect"),
  page("/teams/", () => import("../agents/ListPage"), "inspect"),
  page("/teams/:id/", () => import("../agents/DetailPage"), "inspect"),
  page("/runs/", () => import("../runs/RunsPage")),
  page("/runs/restored/", () => import("../runs/RestoredRunsPage"), "admin"),
  page("/runs/:id/", () => import("./RunRoute")),
  page("/runs/:id/report/", () => import("../oversight/ReportPage"), "inspect"),
  page("/dashboard/", () => import("../oversight/DashboardPage"), "inspect"),
  page("/inbox/", () => import("../inbox/InboxPage")),
  page("/inbox/all/", () => import("../inbox/AllCardsPage"), "admin"),
  page("/inbox/:id/", () => import("../inbox/CardPage")),
  page("/requests/", () => import("../requests/RequestsPage")),
  page("/requests/:id/", () => import("../requests/RequestPage")),
  page("/requests/:id/correct/", () => import("../requests/ResendPage")),
  page("/requests/:id/copy/", () => import("../requests/ResendPage")),
  page("/audit/", () => import("../oversight/AuditPage"), "audit"),
  page("/audit/rules/", () => import("../oversight/RulesPage"), "audit"),
  page("/people/", () => import("../admin/PeoplePage"), "admin"),
  page("/connections/", () => import("../connections/ConnectionsPage"), "admin"),
  page("/workspace/", () => import("../admin/WorkspacePage"), "admin"),
  page("/approvals/", () => import("../approvals/ApprovalsPage"), "inspect"),
  page("/account/", () => import("../admin/AccountPage")),
];
