import { useQuery } from "@tanstack/react-query";
import { Compass, Lock } from "lucide-react";
import { lazy, Suspense, type ComponentType } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { meQuery, useMay, type May } from "../api/people";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Page } from "../ui/Page";
import { Empty, Loading, Pending } from "../ui/States";
import { Shell } from "./Shell";

const PAGES: [path: string, page: ComponentType, needs?: keyof May][] = [
  ["/flows/", lazy(() => import("../flows/FlowsPage"))],
  ["/flows/:id/", lazy(() => import("./EditorRoute"))],
  ["/flows/:id/start/", lazy(() => import("../flows/StartPage"))],
  ["/runs/", lazy(() => import("../runs/RunsPage"))],
  ["/runs/:id/", lazy(() => import("../runs/RunPage"))],
  ["/inbox/", lazy(() => import("../inbox/InboxPage"))],
  ["/audit/", lazy(() => import("../admin/AuditPage")), "audit"],
  ["/people/", lazy(() => import("../admin/PeoplePage")), "admin"],
  ["/account/", lazy(() => import("../admin/AccountPage"))],
];

export function App() {
  const me = useQuery(meQuery);
  const [path] = useLocation();
  if (!me.data) return <Pending query={me} />;
  return (
    <Shell>
      <ErrorBoundary key={path}>
        <Suspense fallback={<Loading />}>
          <Pages />
        </Suspense>
      </ErrorBoundary>
    </Shell>
  );
}

function Pages() {
  const may = useMay();
  return (
    <Switch>
      <Route path="/">
        <Redirect to={may.review && !may.author ? "/inbox/" : "/flows/"} replace />
      </Route>
      {PAGES.map(([path, Content, needs]) => (
        <Route key={path} path={path}>
          {needs && !may[needs] ? <NotAllowed /> : <Content />}
        </Route>
      ))}
      <Route>
        <Page title="Page not found">
          <Empty icon={<Compass />} title="There is nothing at this address">
            Check the link, or choose a page from the menu.
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}

function NotAllowed() {
  return (
    <Page title="Not for your role">
      <Empty icon={<Lock />} title="You may not open this page">
        An admin can give you the role that it needs.
      </Empty>
    </Page>
  );
}
