export const exploreHref = (dataset: string, search = ""): string =>
  `/explore?${new URLSearchParams([["dataset", dataset], ...new URLSearchParams(search)])}`;
