/** A label, such as the comment of an attached column, is shown beside the name, because filters need the name. */
export const columnHeading = ({ name, label }: { name: string; label?: string }): string =>
  label && label !== name ? `${name} · ${label}` : name;
