"""What the deal team says about the transaction."""

from datetime import date
from typing import Literal, get_args

from msgspec import Struct

Structure = Literal["stock", "asset", "forward-merger", "reverse-merger"]
STRUCTURES: tuple[Structure, ...] = get_args(Structure)


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    targets: tuple[str, ...] = ()
    """The names under which the target signs contracts."""
    target_confirmed: bool = False
    """A person gave or accepted those names."""
    structure: Structure | None = None
    as_of: date | None = None
    """The date against which expiry and renewal deadlines are judged."""
    playbook: str | None = None
    """The playbook's TOML, or None for the built-in one."""
