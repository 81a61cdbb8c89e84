"""What the deal team delivers: the chart, the report and the highlighted documents."""

from importlib import import_module
from os import PathLike
from pathlib import Path

from finecomb.deal import Deal
from finecomb.errors import FinecombError, UsageError
from finecomb.progress import Progress, silent

# A writer is loaded only when it is wanted, since each brings its own library.
_WRITERS = {
    ".xlsx": ("tables", "write_workbook"),
    ".docx": ("report", "write_report"),
    ".zip": ("highlighted", "write_highlighted"),
    ".csv": ("tables", "write_csv"),
    ".jsonl": ("tables", "write_records"),
}
EXTENSIONS = tuple(_WRITERS)


def export(
    deal: Deal | str | PathLike[str], file: str | PathLike[str], *, progress: Progress = silent
) -> Path:
    """Write a deal to a file, whole or not at all. The extension decides the format."""
    path = Path(file)
    if path.suffix.lower() not in _WRITERS:
        raise UsageError(f"The name {path.name} must end in one of {', '.join(EXTENSIONS)}.")
    if not isinstance(deal, Deal):
        with Deal.open(deal) as opened:
            return export(opened, path, progress=progress)
    if not path.parent.is_dir():
        raise UsageError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file.")
    module, writer = _WRITERS[path.suffix.lower()]
    try:
        # One view of the deal, although a review or the app may be changing it.
        with deal.database.transaction(write=False):
            getattr(import_module(f"{__name__}.{module}"), writer)(deal, path, progress)
    except PermissionError as error:
        raise FinecombError(
            f"{path} cannot be written. If it is open in another program, close it; or choose another name."
        ) from error
    return path
