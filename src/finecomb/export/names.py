"""Names from a room or a browser, made fit to be files on any system."""

import re
from pathlib import PurePosixPath

_FORBIDDEN = re.compile('[<>:"/\\\\|?*\0-\x1f\x7f\ud800-\udfff]')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
_LONGEST_STEM, _LONGEST_SUFFIX = 180, 20


def safe_name(name: str) -> str:
    """One part of a path. It is never empty, `.`, `..`, a drive or a device."""
    path = PurePosixPath(_FORBIDDEN.sub("_", name).rstrip(". ") or "_")
    name = _cut(path.stem, _LONGEST_STEM) + _cut(path.suffix, _LONGEST_SUFFIX)
    name = name.rstrip(". ") or "_"
    return f"_{name}" if _DEVICE.match(name) else name


def safe_parts(name: str) -> list[str]:
    """The parts of a relative path that stays under its folder."""
    return [safe_name(part) for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")] or ["_"]


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
