// What the split's review page and the extension tell each other.

import type { Decision, Proposal, Use } from "./protocol";

export type ToPage =
  | { kind: "proposal"; proposal: Proposal }
  /** The answer to the page's latest decision. */
  | { kind: "result"; linesLeft: number; budget: Use[] }
  | { kind: "problem"; message: string };

export type FromPage =
  | { kind: "propose" }
  | { kind: "reveal"; first: number; last: number }
  | { kind: "preview" | "diff" | "apply"; decision: Decision };

/** What VS Code keeps for the page across a reload of the window. */
export interface SavedReview {
  path: string;
  /** The user's own choices, each with the key of its block. */
  overrides: [string, string][];
}
