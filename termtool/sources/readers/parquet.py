"""The rows of a Parquet file, a few at a time."""

from collections.abc import Iterator
from typing import IO

from termtool.base.errors import missing_extra
from termtool.sources.fields import Record, plain_value
from termtool.sources.files import check_expansion
from termtool.sources.skips import Unusable

_ROWS = 256


def parquet_records(file: IO[bytes], name: str) -> Iterator[Record]:
    """Columns that hold bytes, as those of pictures and sounds do, are left out."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        reason = str(missing_extra("parquet", "reading Parquet"))
        raise Unusable(f"{name}: {reason}", reason) from None
    packed, count, size = file.seek(0, 2), 0, 0
    try:
        table = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_expansion(name, packed, sum(group.total_byte_size for group in groups))
        columns = [each.name for each in table.schema_arrow if "binary" not in str(each.type)]
        for batch in table.iter_batches(_ROWS, columns=columns, use_threads=False):
            check_expansion(name, packed, size := size + batch.nbytes)  # rows may share a value
            yield from map(plain_value, batch.to_pylist())
            count += batch.num_rows
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        reason = f"damaged at or after row {count + 1:,}, or not Parquet ({cause}); replace it"
        raise Unusable(f"{name} is {reason}", reason) from None
