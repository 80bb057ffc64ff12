import { parsePath } from "../flow/paths";
import { humanize } from "../flow/format";

/** A task as the model got it: its own words, then what it was shown under headings, which may be paths. */
export function sectionsOf(task: string): { lead: string; sections: { title: string; text: string }[] } {
  const [lead = "", ...rest] = task.split("\n\n## ");
  const sections = rest.map((section) => {
    const [heading = "", ...lines] = section.split("\n");
    const title = parsePath(heading)?.keys.map(humanize).join(" › ");
    return { title: title || heading, text: lines.join("\n").trim() };
  });
  return { lead, sections };
}
