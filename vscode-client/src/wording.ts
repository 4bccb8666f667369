import type { Use } from "./protocol";

/** `1 line`, `1,200 lines`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** `42/60 lines`. */
export function useInWords({ used, limit, unit }: Use): string {
  return `${used.toLocaleString("en")}/${counted(limit, unit)}`;
}
