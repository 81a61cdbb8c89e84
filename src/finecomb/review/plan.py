"""What a review applies, and the stamps that tell whether stored results are still current."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from finecomb.deal.intake import Stamp
from finecomb.deal.stamps import code_stamp, reader_stamp, stamp_of
from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.packs.manifest import BUILT_IN_NAMES, MANIFEST, describe

if TYPE_CHECKING:
    from finecomb.packs.pack import Pack

_LOCKED = " locked"


class Plan(NamedTuple):
    """It names its packs without loading them, so that a review with nothing to do starts no worker."""

    packs: tuple[str, ...]
    """Empty for the default ones."""
    taught: tuple[Path, ...]
    """The folders of the deal's own packs, which apply after the others."""
    fields: tuple[Field, ...]
    floor: float | None
    passwords: tuple[str, ...]
    reader_stamp: str
    packs_stamp: str

    def stamp(self, problem: str | None) -> Stamp:
        """For the results of a reading with this problem. Memory that ran out says nothing about the file."""
        reader = "" if "memory" in (problem or "") else self.reader_stamp + _LOCKED * is_locked(problem)
        return Stamp(reader, self.packs_stamp)

    def has_read(self, stamp: Stamp | None) -> bool:
        """A locked file is tried again only if there are passwords to try."""
        locked = () if self.passwords else (self.reader_stamp + _LOCKED,)
        return stamp is not None and stamp.reader in (self.reader_stamp, *locked)

    def has_reviewed(self, stamp: Stamp | None) -> bool:
        return stamp is not None and stamp.packs == self.packs_stamp and self.has_read(stamp)

    def load_packs(self) -> list["Pack"]:
        from finecomb.packs.storage import load_pack, load_packs

        return [*load_packs(self.packs), *map(load_pack, self.taught)]


def is_locked(problem: str | None) -> bool:
    return "password" in (problem or "")


def make_plan(packs: Sequence[str | Path], deal: Path, floor: float | None, passwords: Sequence[str]) -> Plan:
    if floor is not None and not 0 <= floor <= 1:
        raise UsageError(f"The floor is a probability from 0 to 1, not {floor}.")
    taught = sorted(path.parent for path in deal.glob(f"packs/*/{MANIFEST}"))
    described = [describe(name) for name in (*(packs or BUILT_IN_NAMES), *taught)]
    fields = {field.key: field for _, pack_fields in described for field in pack_fields}
    applied = [fingerprint for fingerprint, _ in described], bool(packs), floor
    return Plan(
        packs=tuple(str(name if name in BUILT_IN_NAMES else Path(name).resolve()) for name in packs),
        taught=tuple(taught),
        fields=tuple(fields.values()),
        floor=floor,
        passwords=tuple(passwords),
        reader_stamp=reader_stamp(),
        packs_stamp=stamp_of(
            repr(applied).encode(), code_stamp("text", "learning", "packs", "deal", "review").encode()
        ),
    )
