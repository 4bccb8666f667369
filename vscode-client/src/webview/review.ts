// The page on which a split is reviewed. The user's text enters it only as text nodes.

import type { Block, Proposal, Use } from "../protocol";
import type { FromPage, SavedReview, ToPage } from "../reviewMessages";
import { counted, useInWords } from "../wording";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): SavedReview | undefined;
  setState(state: SavedReview): void;
};

const KEEP = "keep";
const LINES_SHOWN = 4;
const LETTERS_SHOWN = 300;

const host = acquireVsCodeApi();
let proposal: Proposal | undefined;
/** The user's own choices, by the block's heading and text, so that they outlast a new proposal. */
const overrides = new Map(host.getState()?.overrides);
const selects = new Map<Block, HTMLSelectElement>();
/** The one choice whose blocks are listed, if the user has clicked its total. */
let only: string | undefined;

const title = element("h1", "", "Reading the file…");
const result = element("p", "result");
const totals = element("ul", "totals");
const problem = element("p", "problem");
const list = element("main", "");
const diffButton = button("secondary", "Show Diff", () => send("diff"));
const applyButton = button("primary", "Apply Split", () => send("apply"));

result.role = "status";
problem.role = "alert";
setReady(false);
document.body.append(
  element(
    "header",
    "",
    element("div", "top", element("div", "", title, result), diffButton, applyButton),
    totals,
    problem,
  ),
  list,
);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "proposal") showProposal(data.proposal);
  else if (data.kind === "result") showResult(data.linesLeft, data.budget[0]);
  else showProblem(data.message);
});
host.postMessage({ kind: "propose" });

function showProposal(next: Proposal): void {
  proposal = next;
  title.textContent = `Split ${next.name}`;
  selects.clear();
  only = undefined;
  const groups: Block[][] = [];
  for (const block of next.blocks) {
    const last = groups.at(-1);
    if (last?.[0]?.headings === block.headings && last[0].doubtful === block.doubtful) last.push(block);
    else groups.push([block]);
  }
  list.replaceChildren(...groups.map(section));
  choicesChanged();
}

function section(blocks: Block[]): HTMLElement {
  const headings = blocks[0]?.headings ?? "";
  const label = `${blocks[0]?.doubtful ? "Doubtful · " : ""}${headings || "Top level"}`;
  const top = element("div", "heading", element("h2", "", label));
  if (blocks.length > 1) {
    const all = chooser(`Home of all blocks under ${headings}`, (choice) => {
      blocks.forEach((block) => choose(block, choice));
      all.value = "";
    });
    all.className = "all";
    all.prepend(Object.assign(new Option(`All ${blocks.length} blocks…`, "", true, true), { hidden: true }));
    all.value = "";
    top.append(all);
  }
  return element("section", "", top, ...blocks.map(row));
}

function row(block: Block): HTMLElement {
  const { first, last } = block;
  const place = first === last ? `${first + 1}` : `${first + 1}–${last + 1}`;
  const link = button("link", place, () => host.postMessage({ kind: "reveal", first, last }));
  link.title = "Show in the file";
  const select = chooser(`Home of line${first === last ? "" : "s"} ${place}`, (choice) =>
    choose(block, choice),
  );
  select.value = overrides.get(keyOf(block)) ?? block.choice;
  selects.set(block, select);
  const text = element("div", "", ...excerpt(block.text), element("p", "reason"));
  return element("div", "block", link, text, select);
}

function excerpt(text: string): HTMLElement[] {
  const lines = text.split("\n");
  const shown = element("pre", "", text);
  if (lines.length <= LINES_SHOWN + 1 && text.length <= LETTERS_SHOWN * 1.5) return [shown];
  // Agents often write a paragraph as one line.
  shown.textContent =
    Array.from(lines.slice(0, LINES_SHOWN).join("\n")).slice(0, LETTERS_SHOWN).join("") + "…";
  const more = button("link", "Show all", () => {
    shown.textContent = text;
    more.remove();
  });
  return [shown, more];
}

function chooser(label: string, onChoice: (choice: string) => void): HTMLSelectElement {
  const options = Object.entries(proposal?.choices ?? {}).map(([choice, name]) => new Option(name, choice));
  const select = element("select", "", ...options);
  select.ariaLabel = label;
  select.addEventListener("change", () => {
    onChoice(select.value);
    choicesChanged();
  });
  return select;
}

function choose(block: Block, choice: string): void {
  overrides.set(keyOf(block), choice);
  const select = selects.get(block);
  if (select) select.value = choice;
}

function keyOf(block: Block): string {
  return `${block.headings}\n${block.text}`;
}

function choicesChanged(): void {
  for (const [block, select] of selects) {
    select.parentElement?.setAttribute("data-choice", select.value);
    const reason = select.parentElement?.querySelector(".reason");
    if (reason) reason.textContent = select.value === block.choice ? block.reason : "your choice";
  }
  totals.replaceChildren(
    ...Object.entries(proposal?.choices ?? {}).flatMap(([choice, name]) => total(choice, name)),
  );
  if (proposal) host.setState({ path: proposal.plan ?? proposal.path, overrides: [...overrides] });
  send("preview");
}

function total(choice: string, name: string): HTMLElement[] {
  const count = [...selects.values()].filter((select) => select.value === choice).length;
  if (!count && choice !== only) return [];
  const toggle = button("total", `${name} `, () => showOnly(choice === only ? undefined : choice));
  toggle.append(element("b", "", String(count)));
  toggle.title = "List only these blocks, or all again";
  toggle.dataset.choice = choice;
  toggle.ariaPressed = String(choice === only);
  return [element("li", "", toggle)];
}

/** A block that is then given another home stays in sight, so that a slip can be taken back. */
function showOnly(choice: string | undefined): void {
  only = choice;
  for (const select of selects.values())
    select.parentElement?.toggleAttribute("hidden", only !== undefined && select.value !== only);
  for (const toggle of totals.querySelectorAll("button"))
    toggle.ariaPressed = String(toggle.dataset.choice === only);
  window.scrollTo(0, 0);
}

function send(kind: "preview" | "diff" | "apply"): void {
  if (!proposal) return;
  setReady(false);
  if (kind === "apply")
    result.textContent = "Applying. If a notification asks a question, it waits for your answer.";
  const choices = Object.fromEntries([...selects].map(([block, select]) => [block.id, select.value]));
  host.postMessage({ kind, decision: { path: proposal.path, sha256: proposal.sha256, choices } });
}

function showResult(linesLeft: number, use: Use | undefined): void {
  const leaving = [...selects.values()].filter((select) => select.value !== KEEP).length;
  if (leaving) {
    const over = use && use.used > use.limit;
    result.replaceChildren(
      `${leaving} of ${counted(selects.size, "block")} will leave: `,
      element("b", "", `${proposal?.lines.toLocaleString("en") ?? ""} → ${counted(linesLeft, "line")}`),
      over ? `, still over its budget (${useInWords(use)}).` : use ? ", within its budget." : ".",
    );
  } else {
    result.textContent = "Every block stays. Choose another home for any that should leave.";
  }
  problem.replaceChildren();
  setReady(leaving > 0);
}

function showProblem(message: string): void {
  result.replaceChildren();
  problem.replaceChildren(
    `${message} `,
    button("link", "Review again", () => host.postMessage({ kind: "propose" })),
  );
  setReady(false);
}

function setReady(ready: boolean): void {
  diffButton.disabled = applyButton.disabled = !ready;
}

function button(className: string, label: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", className, label);
  made.addEventListener("click", onClick);
  return made;
}

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}
