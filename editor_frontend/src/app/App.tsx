import { useQuery } from "@tanstack/react-query";
import { Compass, Lock } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { matchRoute, Redirect, Route, Switch, useLocation, useRoute, useRouter } from "wouter";
import { editedFlowQuery } from "../api/flows";
import { meQuery, useDirectory, useMay } from "../api/people";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Page } from "../ui/Page";
import { Empty, Loading, Pending } from "../ui/States";
import { PAGES } from "./pages";
import { Shell } from "./Shell";

const PublicFormPage = lazy(() => import("../public/PublicFormPage"));
const GuestPage = lazy(() => import("../inbox/GuestPage"));

export function App() {
  const [isPublic, form] = useRoute("/forms/:secret/");
  const [isGuest, link] = useRoute("/guest/:secret/");
  if (!isPublic && !isGuest) return <LoggedIn />;
  return (
    <ErrorBoundary>
      <Suspense fallback={<Loading />}>
        {isPublic && <PublicFormPage secret={form.secret} />}
        {isGuest && <GuestPage secret={link.secret} />}
      </Suspense>
    </ErrorBoundary>
  );
}

function LoggedIn() {
  const me = useQuery(meQuery);
  const directory = useDirectory();
  const [path] = useLocation();
  const { parser } = useRouter();
  useEffect(() => {
    // Preloads the page's code while `me` is being fetched. A failure shows when the page renders.
    PAGES.find((page) => matchRoute(parser, page.path, path)[0])
      ?.load()
      .catch(() => null);
  }, [parser, path]);
  // Prefetches the flow for the editor too. This component does not read it.
  const id = useRoute("/flows/:id/")[1]?.id;
  useQuery({ ...editedFlowQuery(id ?? ""), enabled: id !== undefined, notifyOnChangeProps: [] });
  if (!me.data) return <Pending query={me} />;
  // Pages read people's full names from it. Should it fail to load, they show user names.
  if (directory.isPending && !directory.isFetched) return <Loading />;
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
      {PAGES.map(({ path, Content, needs }) => (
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
