// The view in the Explorer: each home with its size and findings, then the routines.

import * as vscode from "vscode";
import type { FileEntry, Finding, Home, Project, Routine } from "./protocol";
import { counted, useInWords } from "./wording";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const ROLE_ICONS: Record<string, string> = {
  session: "target",
  backlog: "checklist",
  status: "pulse",
  runs: "history",
  inbox: "inbox",
  rules: "law",
};
const SEVERITIES = {
  error: { icon: "error", colour: new vscode.ThemeColor("problemsErrorIcon.foreground") },
  warning: { icon: "warning", colour: new vscode.ThemeColor("problemsWarningIcon.foreground") },
  info: { icon: "info", colour: new vscode.ThemeColor("problemsInfoIcon.foreground") },
  hint: { icon: "lightbulb", colour: undefined },
};

/** A row is the argument of its own commands, which read `path`. */
type Row = Pick<vscode.TreeItem, keyof vscode.TreeItem> & { children?: Row[]; path?: string };

export class HomesTree implements vscode.TreeDataProvider<Row> {
  private rows: Row[] = [];
  private shown = "";
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;

  show(projects: Project[]): void {
    const next = JSON.stringify(projects);
    if (next === this.shown) return; // redrawing closes a tooltip that is being read
    this.shown = next;
    this.rows = projects.length === 1 ? projects.flatMap(contentsOf) : projects.map(projectRow);
    this.changes.fire(undefined);
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children ?? []) : this.rows;
  }
}

function projectRow(project: Project): Row {
  const rows = contentsOf(project);
  // Names start from the workspace's root, which would repeat the project's folder on every row.
  const folder = project.name.split("/").slice(1).join("/") + "/";
  for (const row of rows) {
    if (typeof row.label === "string" && row.label.startsWith(folder))
      row.label = row.label.slice(folder.length);
  }
  return group(project.name, "root-folder", Expanded, rows);
}

function contentsOf({ homes, routines, others }: Project): Row[] {
  return [
    ...homes.map(homeRow),
    ...(routines.length ? [group("Routines", "watch", Expanded, routines.map(routineRow))] : []),
    ...(others.length
      ? [
          group(
            "Other files with findings",
            "files",
            Collapsed,
            others.map((file) => fileRow(file)),
          ),
        ]
      : []),
  ];
}

function group(label: string, icon: string, state: vscode.TreeItemCollapsibleState, children: Row[]): Row {
  return { label, iconPath: new vscode.ThemeIcon(icon), collapsibleState: state, children };
}

function homeRow(home: Home): Row {
  const icon = ROLE_ICONS[home.role] ?? "file";
  const why = home.reason ? `\nIt has the role "${home.role}" because ${home.reason}.` : "";
  const tooltip = `${home.name}\n${home.question}${why}`;
  if (!home.exists) {
    const iconPath = new vscode.ThemeIcon(icon, new vscode.ThemeColor("disabledForeground"));
    const how = "It is created when text first moves there, or by “Create Missing Homes”.";
    return { label: home.name, description: "not created yet", iconPath, tooltip: `${tooltip}\n${how}` };
  }
  const row = fileRow({ ...home, size: home.budget[0] ? useInWords(home.budget[0]) : home.size }, icon);
  if (!home.isFolder) return { ...row, tooltip, contextValue: home.canSplit ? "splittable" : undefined };
  const command = { title: "Reveal", command: "revealInExplorer", arguments: [vscode.Uri.file(home.path)] };
  return { ...row, tooltip, command, children: home.files.map((file) => fileRow(file)) };
}

function fileRow(file: FileEntry, icon = "file"): Row {
  const children = file.findings.map((finding) => findingRow(file.path, finding));
  if (file.findingCount > children.length) {
    const more = (file.findingCount - children.length).toLocaleString("en");
    children.push({ label: `and ${more} more, shown as these are mended` });
  }
  const worst = (["error", "warning"] as const).find((level) =>
    file.findings.some((each) => each.severity === level),
  );
  return {
    label: file.name,
    // A narrow view cuts the end off, and the status bar has the size too.
    description: [file.findingCount && counted(file.findingCount, "finding"), file.size]
      .filter(Boolean)
      .join(" · "),
    iconPath: new vscode.ThemeIcon(icon, worst && SEVERITIES[worst].colour),
    collapsibleState: file.findingCount ? Collapsed : undefined,
    command: open(file.path),
    path: file.path,
    children,
  };
}

function findingRow(path: string, { code, severity, message, line }: Finding): Row {
  return {
    label: `${line + 1}: ${message}`,
    tooltip: `${message}\n${code}, line ${line + 1}`,
    iconPath: new vscode.ThemeIcon(SEVERITIES[severity].icon, SEVERITIES[severity].colour),
    command: open(path, line),
  };
}

function routineRow({ name, status, failed, memory, details, path, line }: Routine): Row {
  const truncated = memory !== null && memory.used > memory.limit;
  const trouble = failed ? SEVERITIES.error : truncated ? SEVERITIES.warning : undefined;
  const use = memory ? ` · memory ${Math.ceil((100 * memory.used) / memory.limit)}%` : "";
  return {
    label: name,
    description: status + use,
    tooltip: [name, ...details].join("\n"),
    iconPath: new vscode.ThemeIcon(trouble?.icon ?? "play-circle", trouble?.colour),
    command: open(path, line),
  };
}

function open(path: string, line?: number): vscode.Command {
  const options = line === undefined ? {} : { selection: new vscode.Range(line, 0, line, 0) };
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.file(path), options] };
}
