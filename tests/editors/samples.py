"""The files that the tests in real editors start from."""

import json

ITEM = "- [ ] Later: add a dark theme to the settings page\n"
OTHER_ITEM = "- [ ] Later: translate the error pages into Korean\n"
NOW = """\
# Session

## Current mission

Ship the CSV importer.

## Next gate

The owner approves the column mapping.
"""
SESSION = f"{NOW}\n## Backlog\n\n{ITEM}"
BACKLOG = "# Backlog\n\n- [ ] Cache the exchange rates, once the importer has shipped\n"
KOREAN_BACKLOG = "# 백로그\n\n- [ ] 환율을 캐시에 저장할 것\n"
HOMES = {"SESSION_STATE.md": SESSION, "BACKLOG.md": BACKLOG}

OVERSIZE = f"""\
{SESSION}
## Lessons learned

- Never trust the `<img src=x>` header row: spreadsheets 한글 rename it silently.

## Completed

""" + "".join(f"- [x] 2026-03-{n % 28 + 1:02}: fixed ticket {n * 37} in module{n}\n" for n in range(50))

MEMORY = "# Memory\n\n## 2026-07-24\n- [09:00] The flour order arrives on Tuesdays.\n"
_ROUTINE = {
    "name": "stock-check",
    "kind": "super_agent",
    "schedule": "0 9 * * 1-5",
    "spec": {"prompt": "Count."},
}
_STORED = _ROUTINE | {
    "id": "r_abc123",
    "enabled": True,
    "last_status": "ok",
    "last_run_at": "2026-07-24T09:00:00Z",
}
APC = {
    ".apc/project.json": json.dumps({"name": "Shop", "apx_id": "0123456789ab"}),
    ".apc/routines.json": json.dumps({"routines": [_ROUTINE]}, indent=2),
}
STORAGE = "projects/0123456789ab"
APX_HOME = {
    f"{STORAGE}/routines.json": json.dumps({"routines": [_STORED]}),
    f"{STORAGE}/routines/r_abc123/memory.md": MEMORY,
}


def text_of(path):
    return path.read_text(encoding="utf-8") if path.exists() else ""
