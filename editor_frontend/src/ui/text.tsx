/** The kinds of text that every page uses, so that each looks the same everywhere. */
import { Alert, Anchor, Text, Title, type AnchorProps } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";

export const Note = Text.withProps({ size: "sm", c: "dimmed" });
export const Caption = Text.withProps({ size: "xs", c: "dimmed" });
export const Faint = Text.withProps({ span: true, inherit: true, c: "dimmed" });
export const Subheading = Text.withProps({ size: "sm", fw: 600 });
/** What a person wrote, with its line breaks and its own direction. */
export const TypedText = Text.withProps({ size: "sm", className: "typed-text" });
/** Unlike an alert, it does not interrupt a screen reader. */
export const Caution = Alert.withProps({ color: "yellow", p: "xs", role: "note" });

type LinkProps = AnchorProps & { href: string; children: ReactNode };

/** A link to another page, in the type of the sentence around it. */
export const InlineLink = (props: LinkProps) => <Anchor component={Link} inherit {...props} />;
/** A link to another page that stands by itself. */
export const PageLink = (props: LinkProps) => <Anchor component={Link} size="sm" {...props} />;

/** A title, and a sentence that says what is beneath it. */
export function Intro({ title, order = 2, children }: { title: string; order?: 2 | 3; children: ReactNode }) {
  return (
    <div>
      <Title order={order} fz={order === 2 ? "md" : "sm"}>
        {title}
      </Title>
      <Note>{children}</Note>
    </div>
  );
}
