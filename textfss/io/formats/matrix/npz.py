"""Read and write scipy's `.npz`, which is a zip of the arrays of a CSR matrix."""

import zipfile
from collections.abc import Iterable

import numpy as np

from textfss.arrays.sparse import Sparse, as_sparse
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.source import Source
from textfss.io.files.target import Target
from textfss.io.formats.matrix.companions import check_shape, matrix_dataset, with_companions
from textfss.io.sheets.options import ReadOptions
from textfss.native import Array
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map
from textfss.runtime.spool import Spool


def read(source: Source, options: ReadOptions) -> Dataset:
    from scipy.sparse import load_npz

    try:
        matrix = load_npz(source.seekable_file())  # it refuses pickles
        if matrix.ndim != 2 or matrix.dtype.kind == "c":
            raise ValueError("it is not a table of real numbers")
        check_shape(source, *matrix.shape)
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    except DataError:
        raise
    except Exception as error:  # zipfile, zlib, numpy and scipy each have their own
        raise DataError(f"{source.name}: not a sparse matrix saved by scipy: {error}") from None
    return matrix_dataset(source, Sparse.from_scipy(matrix), options)


def write(dataset: Dataset, target: Target) -> None:
    def prepare(batch: Batch) -> Sparse:
        return as_sparse(dataset.values(batch))

    # Each array is stored whole, so the batches are needed once for each.
    parts: Iterable[Sparse] = ordered_map(prepare, with_companions(dataset, target))
    parts = list(parts) if isinstance(dataset.batches, list) else Spool(parts)
    indptr = np.cumsum(np.concatenate([[0], *(np.diff(part.indptr) for part in parts)]))
    cells = int(indptr[-1])
    index = "<i4" if cells < 2**31 else "<i8"
    with zipfile.ZipFile(target, "w") as archive:

        def store(name: str, dtype: str, shape: tuple[int, ...], arrays: Iterable[Array]) -> None:
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                header = {"descr": dtype, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                for array in arrays:
                    member.write(np.ascontiguousarray(array, dtype).view(np.uint8).data)

        store("format", "|S3", (), [np.array(b"csr")])
        store("shape", "<i8", (2,), [np.array([len(indptr) - 1, len(dataset.columns)])])
        store("indptr", index, indptr.shape, [indptr])
        store("indices", index, (cells,), (part.indices for part in parts))
        store("data", "<f8", (cells,), (part.data for part in parts))
