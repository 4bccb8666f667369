"""What the MCP tools return. The SDK makes each tool's output schema from these. Lines count from 1."""

from pydantic import BaseModel


class ReadyEntry(BaseModel):
    id: str | None
    text: str
    path: str
    line: int


class Git(BaseModel):
    branch: str | None
    changed: int
    ahead: int
    behind: int


class Brief(BaseModel):
    location: str
    git: Git | None
    status: str | None
    mission: str | None
    gate: str | None
    ready: list[str]
    ready_entries: list[ReadyEntry]
    age: str | None
    commits_since: int | None
    warnings: list[str]
    details: dict[str, str]


class Related(BaseModel):
    path: str
    line: int
    end_line: int
    message: str


class Finding(BaseModel):
    code: str
    severity: str
    message: str
    path: str
    line: int
    end_line: int
    home: str | None
    fix: list[str] | None
    related: list[Related]


class Findings(BaseModel):
    findings: list[Finding]
    omitted: int
    warnings: list[str]


class Block(BaseModel):
    lines: str
    under: str
    text: str
    home: str | None
    confidence: float
    reason: str


class Proposal(BaseModel):
    path: str
    sha256: str
    questions: dict[str, str]
    advice: list[str]
    blocks: list[Block]
    next_line: int | None


class Change(BaseModel):
    done: bool
    message: str
    change: str | None
    files: list[str]
    warnings: list[str]


class TaskChange(Change):
    id: str | None


class Finished(TaskChange):
    ready: list[str]
    ready_entries: list[ReadyEntry]


class Audit(BaseModel):
    passed: bool
    blocks: int
    faults: list[str]


class Split(Change):
    audit: Audit | None = None
    plan: str | None = None


class RoutineMemory(BaseModel):
    name: str | None = None
    id: str | None
    schedule_words: str | None = None
    enabled: bool | None = None
    last_run: str | None = None
    last_status: str | None = None
    receives_memory: bool = False
    memory_path: str | None
    memory_units: int
    prompt_slice: str
