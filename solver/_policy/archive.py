"""The container of policies and checkpoints: a zip of `.npy` blocks and a JSON manifest.

docs/files.md describes it. Nothing in it is pickled, and no size in it is taken on trust.
"""

import hashlib
import io
import json
import lzma
import struct
import sys
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from dudo._files import writing
from dudo.games._internal import DudoError

VERSIONS = {"policy": 2, "checkpoint": 3}  # the one written, and the newest that is read
MANIFEST, CHECKSUM = "manifest.json", "manifest.sha256"
MAX_MANIFEST_BYTES = 2**20
MAX_BYTES = {"policy": 2**30, "checkpoint": 2**34}  # of all blocks, unpacked

# What reading a damaged zip, or a manifest with a missing or mistyped field, can raise.
_DAMAGE = (zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError)
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, struct.error)
_BAD_HEADER = (SyntaxError, tokenize.TokenError)  # numpy reads a block's header as Python
_FIRST_NAME = 30  # where in a zip the name of its first member starts


T = TypeVar("T")
Number = Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)]
Count = Annotated[int, msgspec.Meta(ge=0, lt=10**18)]


class DamagedError(DudoError):
    """One of our own files, which no version can use any more. Replacing it loses nothing."""


class _ForeignError(DudoError):
    """The file may be sound, but it is not for this reader."""


def checked(field: Any, kind: type[T]) -> T:
    """A manifest's field as that type, which may be a dataclass. Raises if it does not fit."""
    try:
        return msgspec.convert(field, kind)
    except msgspec.ValidationError as error:
        raise DudoError(f"it is damaged: a field does not fit ({error})") from error


def write(
    path: Path, kind: str, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    # Checkpoints are mostly float32 noise, which would pack slowly and little. LZMA would make a
    # policy an eighth smaller, but several times as slow to write and to unpack.
    packing = zipfile.ZIP_DEFLATED if kind == "policy" else zipfile.ZIP_STORED
    with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
        blocks = {}
        for name, array in arrays.items():
            block = io.BytesIO()
            np.save(block, array, allow_pickle=False)
            blocks[name] = hashlib.sha256(block.getbuffer()).hexdigest()
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), block.getvalue(), packing)
        manifest = {"format": f"dudo {kind}", "version": VERSIONS[kind], **fields, "blocks": blocks}
        text = json.dumps(manifest, allow_nan=False).encode()
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo(CHECKSUM), hashlib.sha256(text).hexdigest())


class Reader:
    def __init__(self, archive: zipfile.ZipFile, kind: str) -> None:
        self._archive = archive
        if MANIFEST not in archive.namelist():
            raise DudoError(f"it is not a dudo {kind}")
        text = self._read(MANIFEST, MAX_MANIFEST_BYTES)
        self.fields: dict[str, Any] = json.loads(text)
        if self.fields.get("format") != f"dudo {kind}":
            raise _ForeignError(f"it is not a dudo {kind}")
        version = self.fields["version"]
        if type(version) is not int or version < 1:
            raise DudoError("it is damaged: its version is impossible")
        if version > VERSIONS[kind]:
            raise _ForeignError(
                f"its format, version {version}, is newer than this dudo: upgrade dudo"
            )
        self.version: int = version
        if self._read(CHECKSUM, 64).decode() != hashlib.sha256(text).hexdigest():
            raise DudoError("it is damaged: the manifest fails its checksum")
        self._limit = MAX_BYTES[kind]
        if sum(entry.file_size for entry in archive.infolist()) > self._limit:
            raise DudoError(f"it is too large: a {kind} unpacks to {self._limit >> 30} GiB at most")

    def _read(self, name: str, limit: int) -> bytes:
        size = self._archive.getinfo(name).file_size
        if size > limit:
            raise DudoError(f"it is too large: {name} has {size:,} bytes")
        with self._archive.open(name) as member:
            # In small pieces, since the zip module unpacks all that it has read, whatever the size.
            return b"".join(iter(lambda: member.read(1 << 14), b""))

    def array(self, name: str, kind: DTypeLike) -> NDArray[Any]:
        """A one-dimensional block, which may be stored in a narrower type than `kind`."""
        data = self._read(f"{name}.npy", self._limit)
        if hashlib.sha256(data).hexdigest() != self.fields["blocks"][name]:
            raise DudoError(f"it is damaged: {name} fails its checksum")
        header = io.BytesIO(data)
        npy.read_magic(header)
        (length,), _, stored = npy.read_array_header_1_0(header)
        if length * stored.itemsize != len(data) - header.tell():
            raise DudoError(f"it is damaged: {name} is not as long as it says")
        return np.frombuffer(data, stored, length, header.tell()).astype(kind, casting="safe")


@contextmanager
def reading(path: Path, kind: str) -> Iterator[Reader]:
    """Open a file. Whatever goes wrong in the body is reported as a fault of that file."""
    try:
        if not path.is_file():
            cause = "it is not a file" if path.exists() else "there is no such file"
            raise DudoError(f"cannot read {path}: {cause}")
        file = path.open("rb")
    except OSError as error:
        raise DudoError(f"cannot read {path}: {error.strerror}") from error
    with file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield Reader(archive, kind)
        except _ForeignError as error:
            raise DudoError(f"cannot read {path}: {error}") from error
        except (*_DAMAGE, *_MALFORMED, *_BAD_HEADER) as error:
            if not _is_ours(file):
                raise DudoError(f"cannot read {path}: it is not a dudo {kind}") from error
            known = isinstance(error, DudoError)
            cause = str(error) if known else f"it is damaged ({type(error).__name__})"
            raise DamagedError(f"cannot read {path}: {cause}") from error


def _is_ours(file: io.BufferedReader) -> bool:
    """By its first member or by its index, since damage may have struck either end."""
    with suppress(*_DAMAGE, *_MALFORMED):
        file.seek(0)
        # A zip that is cut off before its first name holds nothing that anyone could lose.
        start = file.read(_FIRST_NAME + len("seat0/"))
        if start.startswith(b"PK") and b"seat0/".startswith(start[_FIRST_NAME:]):
            return True
        with zipfile.ZipFile(file) as archive:
            return {MANIFEST, CHECKSUM} <= set(archive.namelist())
    return False
