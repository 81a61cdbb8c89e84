import json
import shutil

import numpy as np
import pytest

from finecomb.errors import FinecombError, UsageError
from finecomb.packs.manifest import BUILT_IN, describe
from finecomb.packs.pack import apply_packs
from finecomb.packs.storage import load_pack, save_pack
from finecomb.text.assemble import from_text

NDA = from_text(
    "The Recipient shall not reverse engineer, decompile or disassemble any Confidential Information."
)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUILT_IN / "nda", tmp_path / "pack")


def weights_of(folder):
    (path,) = folder.glob("*.npz")
    return path


def truncate_weights(folder):
    weights_of(folder).write_bytes(weights_of(folder).read_bytes()[:-1000])


def flip_a_byte(folder):
    data = bytearray(weights_of(folder).read_bytes())
    data[len(data) // 2] ^= 1
    weights_of(folder).write_bytes(data)


def lose_weights(folder):
    weights_of(folder).unlink()


def truncate_manifest(folder):
    (folder / "pack.json").write_bytes((folder / "pack.json").read_bytes()[:500])


def shorten_an_array(folder):
    arrays = dict(np.load(weights_of(folder)))
    np.savez(weights_of(folder), **arrays | {"a0": arrays["a0"][:-1]})


def retype_an_array(folder):
    arrays = dict(np.load(weights_of(folder)))
    np.savez(weights_of(folder), **arrays | {"a0": arrays["a0"].astype(float)})


@pytest.mark.parametrize(
    "damage",
    [truncate_weights, flip_a_byte, lose_weights, truncate_manifest, shorten_an_array, retype_an_array],
)
def test_a_damaged_pack_is_refused_on_loading(folder, damage):
    damage(folder)
    with pytest.raises(FinecombError, match="damaged"):
        load_pack(folder)


def test_a_pack_from_a_newer_version_is_refused(folder):
    (folder / "pack.json").write_text(json.dumps({"format": 99, "pack": {}}))
    with pytest.raises(FinecombError, match="Upgrade finecomb"):
        load_pack(folder)


def test_a_missing_pack_is_a_wrong_call_that_names_the_built_in_ones(tmp_path):
    with pytest.raises(UsageError, match="commercial, nda"):
        load_pack(tmp_path / "nowhere")


def test_a_saved_pack_gives_the_same_record_and_replaces_the_old_weights(tmp_path):
    pack = load_pack("nda")
    (tmp_path / "weights-0123456789ab.npz").touch()
    save_pack(pack, tmp_path)
    assert apply_packs(NDA, [load_pack(tmp_path)]) == apply_packs(NDA, [pack])
    assert describe(tmp_path).fields == pack.fields
    assert len(list(tmp_path.iterdir())) == 2
