import { Badge, Menu, UnstyledButton } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import {
  Activity,
  Bot,
  ChartColumn,
  Ellipsis,
  Inbox,
  Plug,
  ScrollText,
  Send,
  Table2,
  Users,
  Workflow,
} from "lucide-react";
import { Link, useLocation } from "wouter";
import type { Page } from "../api/paging";
import { useMay } from "../api/people";
import { useGet } from "../api/queries";
import classes from "./Shell.module.css";

// A phone has room for only a few labelled links. The rest go into a menu unless the window is wide.
const MAX_NARROW_LINKS = 5;
const MAX_MEDIUM_LINKS = 8;

export function Navigation({ cards }: { cards: number }) {
  const may = useMay();
  const [path] = useLocation();
  const isNarrow = useMediaQuery("(max-width: 75em)", false, { getInitialValueInEffect: false });
  const isMedium = useMediaQuery("(max-width: 84em)", false, { getInitialValueInEffect: false });
  const firstTable = useGet<Page<unknown>>(["tables", "first"], "tables/?limit=1", { enabled: !may.inspect });
  const readsTables = !!firstTable.data?.results.length;
  // The inbox is among the first four, so that its count is never folded away.
  const links = [
    { to: "/flows/", label: "Flows", Icon: Workflow, shown: true },
    { to: "/agents/", label: "Agents", Icon: Bot, shown: may.inspect },
    { to: "/runs/", label: "Runs", Icon: Activity, shown: may.inspect },
    { to: "/requests/", label: "My requests", Icon: Send, shown: !may.inspect },
    { to: "/inbox/", label: "Inbox", Icon: Inbox, shown: may.review || cards > 0 || path === "/inbox/", count: cards },
    { to: "/tables/", label: "Tables", Icon: Table2, shown: may.inspect || readsTables },
    { to: "/dashboard/", label: "Dashboard", Icon: ChartColumn, shown: may.inspect },
    { to: "/audit/", label: "Audit log", Icon: ScrollText, shown: may.audit },
    { to: "/connections/", label: "Connections", Icon: Plug, shown: may.admin },
    { to: "/people/", label: "People", Icon: Users, shown: may.admin },
  ].filter((link) => link.shown);
  const most = isNarrow ? MAX_NARROW_LINKS : isMedium ? MAX_MEDIUM_LINKS : Infinity;
  const room = links.length > most ? most - 1 : links.length;
  const folded = links.slice(room);
  const current = (to: string) => (path.replace(/^\/teams/, "/agents").startsWith(to) ? "page" : undefined);

  return (
    <nav className={classes.links} aria-label="Main">
      {links.slice(0, room).map(({ to, label, Icon, count }) => (
        <Link key={to} href={to} className={classes.link} aria-current={current(to)}>
          <Icon size={17} />
          {label}
          {!!count && (
            <Badge variant="filled" size="sm" px={6} className={classes.count}>
              {count}
            </Badge>
          )}
        </Link>
      ))}
      {folded.length > 0 && (
        <Menu position="bottom-end" width={200} shadow="md">
          <Menu.Target>
            <UnstyledButton className={classes.link} aria-current={folded.some(({ to }) => current(to)) || undefined}>
              <Ellipsis size={17} />
              More
            </UnstyledButton>
          </Menu.Target>
          <Menu.Dropdown>
            {folded.map(({ to, label, Icon }) => (
              <Menu.Item
                key={to}
                component={Link}
                href={to}
                py="sm"
                leftSection={<Icon size={17} />}
                aria-current={current(to)}
              >
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </nav>
  );
}
