import { useDidUpdate } from "@mantine/hooks";
import { WifiOff } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useReachable } from "../api/reachability";
import { useLiveInbox } from "../inbox/useInbox";
import { NoticesMenu } from "../requests/NoticesMenu";
import { useCardCountInTitle } from "../ui/title";
import { AccountMenu } from "./AccountMenu";
import { Navigation } from "./Navigation";
import classes from "./Shell.module.css";

export function Shell({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  const cards = useLiveInbox();
  const reachable = useReachable();
  const main = useRef<HTMLElement>(null);
  useCardCountInTitle(cards);
  useDidUpdate(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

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
        <Navigation cards={cards} />
        <NoticesMenu />
        <AccountMenu />
      </header>
      <div role="status" className={classes.status}>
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
