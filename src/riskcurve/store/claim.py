"""Which folder a study may write to: a new one, one that has this same study, or one that it may overwrite."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from riskcurve.errors import InputError, list_names
from riskcurve.paths import expand_user
from riskcurve.store.files import PARTIAL, keep_if_edited
from riskcurve.store.folder import LOCK, MANIFEST, OWN_NAME, TOP_TABLES, Folder
from riskcurve.store.lock import locked

IDENTITY = {
    "config_hash": "another config",
    "data_hashes": "other data",
    "code_hash": "another version of the code",
    "versions": "other versions of the libraries",
}


@contextmanager
def claim_folder(
    out: str | None, manifest: Mapping[str, object], overwrite: bool, inputs: Collection[Path] = ()
) -> Iterator[Folder]:
    """Hold a new folder, or one that has this same study. `inputs` are the files that the study reads."""
    place = _make_folder(out)
    with locked(place / LOCK):
        folder = _prepare(place, manifest, overwrite, inputs)
        folder.is_held = True
        try:
            yield folder
        finally:
            folder.is_held = False


def _prepare(place: Path, manifest: Mapping[str, object], overwrite: bool, inputs: Collection[Path]) -> Folder:
    """Return the folder as it is if it has this study, and else emptied of riskcurve's files if that is allowed."""
    present = [path.name for path in place.iterdir() if not path.name.endswith(PARTIAL)]
    old = Folder.open(place) if MANIFEST in present else None
    differences = [why for key, why in IDENTITY.items() if old and old.manifest.get(key) != manifest[key]]
    if old and not differences and not overwrite:
        return old
    if present and not overwrite:
        held = f"results from {differences[0]}" if old else "other files"
        raise InputError(f"out={place} holds {held}. Choose another folder, or add overwrite=true.")
    own = old.own_files() if old else []
    if foreign := [name for name in present if OWN_NAME.fullmatch(name) and name not in own and _is_reserved(name)]:
        raise InputError(f"out={place} has files that riskcurve did not write: {list_names(foreign)}. Move them first.")
    if read := [name for name in own if _is_input(place, name, inputs)]:
        raise InputError(
            f"overwrite=true would delete {place / read[0]}, which this run reads. Choose another out, "
            "or copy the file elsewhere."
        )
    for name in own:
        keep_if_edited(place / name, old.manifest["files"][name] if old else "")
        (place / name).unlink(missing_ok=True)
    return Folder.create(place, manifest)


def _is_reserved(name: str) -> bool:
    """Return whether a study may write this name at the top of its folder. Any other CSV file is the user's."""
    return not name.endswith(".csv") or name.removesuffix(".csv") in TOP_TABLES


def _is_input(folder: Path, name: str, inputs: Collection[Path]) -> bool:
    """Return whether a file is one of the inputs, or lies in an input that is a part of the result folder."""
    within = [place for place in (folder / name, (folder / name).parent) if place != folder and place.exists()]
    return any(each.exists() and each.samefile(place) for each in inputs for place in within)


def _make_folder(out: str | None) -> Path:
    try:
        if out is not None:
            (place := expand_user(out)).mkdir(parents=True, exist_ok=True)
            return place
        stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
        for attempt in count(1):
            try:
                (place := Path("outputs", stamp if attempt == 1 else f"{stamp}_{attempt}")).mkdir(parents=True)
                break
            except FileExistsError:  # another run in the same second
                continue
        return place
    except OSError as error:
        raise InputError(f"Cannot make the folder {out or 'outputs'}: {error.strerror}. Set out=FOLDER.") from None
