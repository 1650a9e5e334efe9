export const datasetHref = (dataset: string): string => `/datasets/${encodeURIComponent(dataset)}`;

export const sourceHref = (source: string): string => `/sources/${encodeURIComponent(source)}`;

/** `search` is the rest of the explorer's state, as a saved view holds it. */
export const exploreHref = (dataset: string, search = ""): string =>
  `/explore?${new URLSearchParams([["dataset", dataset], ...new URLSearchParams(search)])}`;
