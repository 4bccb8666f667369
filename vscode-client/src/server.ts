// Start, restart and talk to the server. It holds every rule; this side holds none.

import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { findServer } from "./executable";
import { open } from "./opening";
import type { ChangePlace, Commands } from "./protocol";
import { saveAsItIs } from "./saving";

const NO_SERVER =
  `This package's server does not run on ${process.platform}-${process.arch}, and there is no onehome on PATH. ` +
  "Install the .vsix for this platform, or run “pipx install .” in a checkout of onehome and restart the server.";

/** The server's commands whose result the extension shows in a view of its own. */
const SHOWN_BY_US: Partial<Record<string, string>> = {
  "onehome.split": "onehome.reviewSplit",
  "onehome.showCommits": "onehome.openCommits",
};

export class Server {
  private client: LanguageClient | undefined;
  private queue: Promise<void> | undefined;
  private readonly changes = new vscode.EventEmitter<void>();
  /** The server has started or stopped, or what it would answer has changed. */
  readonly onDidChange = this.changes.event;
  /** The program that runs as the server, once it has been looked for. */
  program: string | undefined;
  private readonly searches = new vscode.EventEmitter<void>();
  readonly onDidFindProgram = this.searches.event;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  get wasStarted(): boolean {
    return this.queue !== undefined;
  }

  start(): Promise<void> {
    return this.queue ?? this.restart();
  }

  /** Restarts run one at a time, so there is never a second server. */
  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.launch());
    return this.queue;
  }

  async stop(): Promise<void> {
    await this.queue;
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(`Stopping the server: ${String(error)}`));
  }

  async execute<Command extends keyof Commands>(
    command: Command,
    argument: Parameters<Commands[Command]>[0],
  ): Promise<ReturnType<Commands[Command]>> {
    await this.start();
    if (!this.client || !this.isRunning) throw new Error("The server is not running. Its log has the cause.");
    return this.client.sendRequest("workspace/executeCommand", { command, arguments: [argument] });
  }

  /** The editor asks again only when a document itself changes, but settings and other files count too. */
  refreshLenses(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      this.client
        ?.getFeature("textDocument/codeLens")
        .getProvider(document)
        ?.onDidChangeCodeLensEmitter.fire();
    }
  }

  private async launch(): Promise<void> {
    void vscode.commands.executeCommand("setContext", "onehome.started", true);
    const command = (this.program = await findServer(this.extensionPath, this.log));
    this.searches.fire();
    if (!command) {
      this.announce("stopped");
      void this.offerRestart(NO_SERVER);
      return;
    }
    // Not in the workspace: on Windows, a `git.exe` in the working directory would be run.
    const executable = { command, args: ["server"], options: { cwd: homedir() } };
    const client = new LanguageClient("onehome", "onehome", executable, this.clientOptions());
    client.onRequest("onehome/save", ({ uri }: { uri: string }) => saveAsItIs(vscode.Uri.parse(uri)));
    client.onNotification("onehome/changed", () => this.changes.fire());
    client.onNotification("onehome/showHistory", (place: ChangePlace) => {
      void vscode.commands.executeCommand("onehome.showHistory", place);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Starting) this.announce(newState === State.Running ? "running" : "stopped");
    });
    this.client = client;
    // The client has already shown the failure.
    await client.start().catch((error: unknown) => this.log.error(`Starting the server: ${String(error)}`));
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: [
        ...["markdown", "json", "jsonc"].map((language) => ({ scheme: "file", language })),
        // By name too: TOML has no built-in language, and other extensions claim files such as AGENTS.md.
        ...["**/*.{md,toml}", "**/.apc/**"].map((pattern) => ({ scheme: "file", pattern })),
      ],
      initializationOptions: { canSave: true, views: true },
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withExplanation)),
        provideCodeLenses: (document, token, next) =>
          vscode.workspace.getConfiguration("onehome", document).get("codeLens") ? next(document, token) : [],
        window: {
          showDocument: async ({ uri, selection }) => {
            await open(vscode.Uri.parse(uri).fsPath, {
              selection: this.client?.protocol2CodeConverter.asRange(selection),
            });
            return { success: true };
          },
        },
        executeCommand: (command, args, next) => {
          const own = SHOWN_BY_US[command];
          return own
            ? vscode.commands.executeCommand(own, ...(args as unknown[]))
            : (next(command, args) as Thenable<unknown>);
        },
      },
    };
  }

  private announce(state: "running" | "stopped"): void {
    void vscode.commands.executeCommand("setContext", "onehome.state", state);
    this.changes.fire();
  }

  private async offerRestart(message: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(message, "Restart Server", "Show Log");
    if (choice === "Restart Server") await this.restart();
    if (choice === "Show Log") this.log.show();
  }
}

/** Make the code a link to the rule's manual. A command, since that needs no network. */
function withExplanation(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const value = typeof diagnostic.code === "object" ? diagnostic.code.value : diagnostic.code;
  if (value !== undefined) {
    const query = JSON.stringify([value]);
    diagnostic.code = {
      value,
      target: vscode.Uri.from({ scheme: "command", path: "onehome.explainRule", query }),
    };
  }
  return diagnostic;
}
