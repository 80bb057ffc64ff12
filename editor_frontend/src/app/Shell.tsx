import { Badge } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { Activity, Bot, ChartColumn, Inbox, Plug, ScrollText, Send, Users, WifiOff, Workflow } from "lucide-react";
import { useRef, useSyncExternalStore, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useMay } from "../api/people";
import { isReachable, watchReachability } from "../api/reachability";
import { useLiveInbox } from "../inbox/useInbox";
import { NoticesMenu } from "../requests/NoticesMenu";
import { useCardCountInTitle } from "../ui/title";
import { AccountMenu } from "./AccountMenu";
import classes from "./Shell.module.css";

export function Shell({ children }: { children: ReactNode }) {
  const may = useMay();
  const [path] = useLocation();
  const cards = useLiveInbox();
  const reachable = useSyncExternalStore(watchReachability, isReachable);
  const main = useRef<HTMLElement>(null);
  useCardCountInTitle(cards);
  useDidUpdate(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  const links = [
    { to: "/flows/", label: "Flows", Icon: Workflow, shown: true },
    { to: "/agents/", label: "Agents", Icon: Bot, shown: may.inspect },
    { to: "/runs/", label: "Runs", Icon: Activity, shown: may.inspect },
    { to: "/requests/", label: "My requests", Icon: Send, shown: !may.inspect },
    { to: "/inbox/", label: "Inbox", Icon: Inbox, shown: may.review || cards > 0 || path === "/inbox/", count: cards },
    { to: "/dashboard/", label: "Dashboard", Icon: ChartColumn, shown: may.inspect },
    { to: "/audit/", label: "Audit log", Icon: ScrollText, shown: may.audit },
    { to: "/connections/", label: "Connections", Icon: Plug, shown: may.admin },
    { to: "/people/", label: "People", Icon: Users, shown: may.admin },
  ].filter((link) => link.shown);

  return (
    <div className={classes.shell}>
      <header className={classes.bar}>
        <a className={classes.skip} href="#main">
          Skip to the page
        </a>
        <Link href="/" className={classes.brand}>
          <img src="/static/logo.svg" alt="" width={28} height={28} />
          Flowstudio
        </Link>
        <nav className={classes.links} aria-label="Main">
          {links.map(({ to, label, Icon, count }) => (
            <Link
              key={to}
              href={to}
              className={classes.link}
              aria-current={path.replace(/^\/teams/, "/agents").startsWith(to) ? "page" : undefined}
            >
              <Icon size={17} />
              {label}
              {!!count && (
                <Badge variant="filled" size="sm" px={6} className={classes.count}>
                  {count}
                </Badge>
              )}
            </Link>
          ))}
        </nav>
        <NoticesMenu />
        <AccountMenu />
      </header>
      <div role="status">
        {!reachable && (
          <p className={classes.offline}>
            <WifiOff size={15} className="inline-icon" /> Flowstudio cannot be reached, so this page may be out of date.
            It will catch up by itself.
          </p>
        )}
      </div>
      <main ref={main} id="main" className={classes.main} tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
