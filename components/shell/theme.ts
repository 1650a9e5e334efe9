export const themeCookie = "millrace-theme";

export type Theme = "system" | "light" | "dark";

export function chooseTheme(chosen: string | undefined): Theme {
  return chosen === "light" || chosen === "dark" ? chosen : "system";
}
