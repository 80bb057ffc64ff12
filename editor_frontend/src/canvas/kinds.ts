import {
  Bot,
  Clock,
  Columns3,
  Flag,
  ListChecks,
  type LucideIcon,
  Repeat,
  Split,
  UserRoundCheck,
  UsersRound,
  Workflow,
  Zap,
} from "lucide-react";
import type { Kind } from "../flow/model";

export const KIND_LOOKS: Record<Kind, { icon: LucideIcon; color: string; about: string }> = {
  checkpoint: { icon: UserRoundCheck, color: "orange", about: "Get an approval, a choice or a filled-in form" },
  branch: { icon: Split, color: "violet", about: "Take a different route if a condition holds" },
  tool: { icon: Zap, color: "blue", about: "Call a service, or work out a value" },
  agent: { icon: Bot, color: "grape", about: "Have a model read, write or judge something" },
  team: { icon: UsersRound, color: "grape", about: "Give one task to several agents" },
  wait: { icon: Clock, color: "cyan", about: "Pause for a while, until a date, or for a signal" },
  subflow: { icon: Workflow, color: "indigo", about: "Reuse a flow that is already published" },
  loop: { icon: Repeat, color: "teal", about: "Go round some steps until the result is right" },
  map: { icon: ListChecks, color: "teal", about: "Do the same steps for every item of a list" },
  parallel: { icon: Columns3, color: "teal", about: "Run several paths side by side, and wait for all" },
  done: { icon: Flag, color: "gray", about: "End here, and say how it ended" },
};
