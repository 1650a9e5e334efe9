import type { ReactNode } from "react";
import { optionsOf } from "@/components/ui/form-fields";
import { Select } from "@/components/ui/input";

interface FilterSelectProps {
  label: string;
  /** The words for no filter. */
  all: string;
  value: string | null;
  options: readonly string[];
  nameOf?(option: string): string;
  onChange(value: string | null): void;
}

export function FilterSelect({ label, all, value, options, nameOf = String, onChange }: FilterSelectProps): ReactNode {
  // An address may name something that has no entry; the list must still show what is being filtered by.
  const shown = value && !options.includes(value) ? [value, ...options] : options;
  return (
    <Select
      aria-label={label}
      className="max-w-48"
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value || null)}
    >
      <option value="">{all}</option>
      {optionsOf(shown, nameOf)}
    </Select>
  );
}
