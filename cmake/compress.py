"""usage: compress.py PACK TARGET=FILE...

Compresses the code objects of a routine as one, since those of a vendor's targets are much alike.
backends/runtime/stream/code_object.cpp reads the pack: three sizes, a row for each target, and xz.
"""

import lzma
import struct
import sys
from pathlib import Path

pack, members = Path(sys.argv[1]), [argument.split("=", 1) for argument in sys.argv[2:]]
rows, codes = b"", b""
for target, path in members:
    code = Path(path).read_bytes()
    rows += struct.pack("=24sQQ", target.encode(), len(codes), len(code))
    codes += code
filters = [{"id": lzma.FILTER_LZMA2, "preset": 5, "dict_size": max(len(codes), 4096)}]
packed = lzma.compress(codes, check=lzma.CHECK_NONE, filters=filters)
pack.write_bytes(struct.pack("=QQQ", len(members), len(codes), len(packed)) + rows + packed)
