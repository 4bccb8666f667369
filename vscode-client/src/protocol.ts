// The server's commands, for `workspace/executeCommand`. Paths are absolute, and lines count from 0.
// The views' data comes from lsp_server/editor/overview.py and split_review.py.

export interface Commands {
  "onehome.overview": (argument: object) => Overview;
  /** For a hand-off file, or for a plan, whose choices the proposal then has. */
  "onehome.proposeSplit": (argument: Place) => Proposal | Refusal;
  "onehome.previewSplit": (argument: Decision) => Preview | Refusal;
  "onehome.applySplit": (argument: Decision) => Outcome;
  "onehome.addTask": (argument: Place & { text: string; when: string }) => Outcome;
  "onehome.setField": (argument: Place & { field: string; text: string }) => Outcome;
  "onehome.undo": (argument: ChangePlace) => Outcome;
  "onehome.log": (argument: ChangePlace) => { changes?: LoggedChange[] };
  "onehome.init": (argument: Place & { language: string }) => Outcome;
  "onehome.check": (argument: object) => Outcome & { counts?: Record<string, number> };
  "onehome.brief": (argument: Place) => { text?: string } | null;
  "onehome.showCommits": (argument: Place) => { text?: string } | null;
  "onehome.explain": (argument: { code: string }) => { markdown?: string } | null;
}

export interface Place {
  path: string;
}

export interface ChangePlace extends Place {
  /** The ID of one change. Without it, `undo` takes the latest and `log` lists all. */
  change?: string | null;
}

export interface LoggedChange {
  id: string;
  /** In ISO 8601. */
  time: string;
  state: "started" | "interrupted" | "done" | "undone";
  kind: string;
  summary: string;
  /** From the workspace's root. */
  files: string[];
  /** Only when one change is asked for. */
  diff?: string;
}

export interface Outcome {
  done: boolean;
  message: string;
}

export interface Refusal {
  refusal: string;
}

export interface Overview {
  projects: Project[];
  codes: string[];
}

/** A set of homes, or an `.apc/` folder, or both. */
export interface Project {
  name: string;
  path: string;
  homes: Home[];
  routines: Routine[];
  /** Files with findings that are no home, such as a configuration or runtime data. */
  others: FileEntry[];
}

export interface Home extends FileEntry {
  role: string;
  question: string;
  /** Why the file has its role, in words that follow "because". */
  reason?: string;
  exists: boolean;
  canSplit: boolean;
  /** The fullest first. */
  budget: Use[];
  /** For a folder, those of its files that have findings. */
  files: FileEntry[];
  isFolder: boolean;
}

export interface FileEntry {
  name: string;
  path: string;
  size: string;
  findingCount: number;
  /** The first ones, if there are many. */
  findings: Finding[];
}

export interface Use {
  unit: string;
  used: number;
  limit: number;
}

export interface Finding {
  code: string;
  severity: "error" | "warning" | "info" | "hint";
  message: string;
  line: number;
}

export interface Routine {
  name: string;
  status: string;
  failed: boolean;
  /** Null unless it has a memory that is put in its prompt. */
  memory: Use | null;
  details: string[];
  /** Its memory if it has one, else its definition. */
  path: string;
  line: number;
}

export interface Proposal {
  path: string;
  /** The plan that the choices come from, if any. */
  plan: string | null;
  name: string;
  sha256: string;
  lines: number;
  /** Each choice with its label, `keep` first. */
  choices: Record<string, string>;
  blocks: Block[];
}

export interface Block {
  id: string;
  first: number;
  last: number;
  headings: string;
  text: string;
  choice: string;
  reason: string;
  /** The server sends these blocks first. */
  doubtful: boolean;
}

export interface Decision {
  path: string;
  sha256: string;
  /** By block id. */
  choices: Record<string, string>;
}

export interface Preview {
  linesLeft: number;
  /** What the source would use of its budget, the fullest first. */
  budget: Use[];
  /** The source first. `before` is null for a new file. */
  files: { path: string; name: string; before: string | null; after: string }[];
}
