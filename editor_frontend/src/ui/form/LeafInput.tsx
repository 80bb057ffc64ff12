import { Input } from "@mantine/core";
import { useId } from "react";
import { Faint } from "../text";
import { ValueView } from "../ValueView";
import { isWorkedOut } from "./draft";
import classes from "./form.module.css";
import { useFormState, type InputProps } from "./formState";
import { SingleInput } from "./SingleInput";
import { TableChoiceInput } from "./TableChoiceInput";

/** Under a table's cell there is no room to name the field and to repeat what was typed. */
function shortened(message: string | undefined): string | undefined {
  const rest = message?.replace(/^“[^”]*” /, "").replace(/ It was given as “.*”\.$/, "");
  return rest && rest.charAt(0).toUpperCase() + rest.slice(1);
}

/** A field that is one box to fill in, or one value that the server works out. */
export function LeafInput({ field, label, value, onChange, at, isSum, isCell }: InputProps & { isCell?: boolean }) {
  const id = useId();
  const { errorAt, valueAt, currencyAt, isRequired, isStale, source } = useFormState();
  const error = isCell ? shortened(errorAt(at)) : errorAt(at);
  if (!isWorkedOut(field)) {
    const asked = { ...field, required: isRequired(field, at) };
    if (field.fromTable && source)
      return <TableChoiceInput field={asked} {...{ label, value, onChange, at, source, error }} />;
    return <SingleInput field={asked} label={label} value={value ?? null} onChange={onChange} error={error} />;
  }
  const result = valueAt(at);
  return (
    <Input.Wrapper
      id={id}
      label={label}
      description={field.help}
      error={error}
      className={isSum ? classes.sum : undefined}
    >
      {/* Each cell would otherwise be read out at every keystroke. */}
      <output id={id} className={classes.calculated} aria-busy={isStale} aria-live={isCell ? "off" : undefined}>
        {result == null ? (
          <Faint>–</Faint>
        ) : (
          <ValueView value={result} field={{ ...field, currency: currencyAt(field, at) }} />
        )}
      </output>
    </Input.Wrapper>
  );
}
