import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useEffect, useRef } from "react";

const LONGEST = 500; // the server refuses more, and the start of a pasted text finds it as well

interface Props {
  label: string;
  /** Says what is searched, where the label does not. */
  placeholder?: string;
  initial: string;
  onSearch: (text: string) => void;
}

export function SearchBox({ label, placeholder = label, initial, onSearch }: Props) {
  const search = useDebouncedCallback(onSearch, 200);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // A link or the Back button changed the search. Whoever is typing keeps their own text.
    if (box.current && box.current !== document.activeElement) box.current.value = initial;
  }, [initial]);
  return (
    <TextInput
      ref={box}
      type="search"
      aria-label={label}
      placeholder={placeholder}
      maxLength={LONGEST}
      leftSection={<Search size={16} />}
      defaultValue={initial}
      onChange={(event) => search(event.currentTarget.value.trim())}
      flex="1 1 220px"
    />
  );
}
