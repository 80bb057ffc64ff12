import { Button, Menu, useMantineColorScheme } from "@mantine/core";
import { Building2, Check, CircleUserRound, KeyRound, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import { csrfToken } from "../api/client";
import { useMay, useMe } from "../api/people";
import { forgetAllUnsent } from "../ui/form/unsent";
import { nameOf } from "../ui/names";

const SCHEMES = [
  ["light", "Light", Sun],
  ["dark", "Dark", Moon],
  ["auto", "As on this device", Monitor],
] as const;

export function AccountMenu() {
  const me = useMe();
  const may = useMay();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const token = useRef<HTMLInputElement>(null);
  const signOut = () => {
    if (!token.current) return;
    forgetAllUnsent();
    token.current.value = csrfToken();
    token.current.form?.submit();
  };
  return (
    <>
      <Menu position="bottom-end" width={220} shadow="md">
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            px="xs"
            maw={200}
            aria-label={`Account of ${nameOf(me.name)}`}
            leftSection={<CircleUserRound size={20} />}
          >
            {nameOf(me.name)}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item component={Link} href="/account/" leftSection={<KeyRound size={16} />}>
            Account and API tokens
          </Menu.Item>
          {may.admin && (
            <Menu.Item component={Link} href="/workspace/" leftSection={<Building2 size={16} />}>
              Workspace settings
            </Menu.Item>
          )}
          <Menu.Divider />
          {SCHEMES.map(([scheme, label, Icon]) => (
            <Menu.Item
              key={scheme}
              leftSection={<Icon size={16} />}
              rightSection={scheme === colorScheme && <Check size={14} role="img" aria-label="in use" />}
              onClick={() => setColorScheme(scheme)}
            >
              {label}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item leftSection={<LogOut size={16} />} onClick={signOut}>
            Log out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <form method="post" action="/accounts/logout/" hidden>
        <input ref={token} type="hidden" name="csrfmiddlewaretoken" />
      </form>
    </>
  );
}
