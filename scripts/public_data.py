"""Where the public contracts and labels lie. `docs/credits.md` says how to lay the folder out."""

from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
