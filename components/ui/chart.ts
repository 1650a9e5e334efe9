/** Props to spread on Recharts parts, so that all charts look alike in both themes. */
export const chartAxis = {
  tick: { fill: "var(--color-muted)", fontSize: 11 },
  tickLine: false,
  axisLine: false,
} as const;

export const chartGrid = { stroke: "var(--color-line)", vertical: false } as const;

export const chartTooltip = {
  isAnimationActive: false,
  cursor: { fill: "var(--color-sunken)", stroke: "var(--color-line)" },
  contentStyle: {
    background: "var(--color-surface)",
    border: "1px solid var(--color-line)",
    borderRadius: 8,
    boxShadow: "0 4px 16px #00141a26",
    fontSize: 12,
    padding: "6px 10px",
  },
  itemStyle: { color: "var(--color-ink)", padding: 0 },
  labelStyle: { color: "var(--color-muted)" },
} as const;

export function chartColor(series: number): string {
  return `var(--color-chart-${(series % 6) + 1})`;
}
