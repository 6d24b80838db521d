"""usage: compress.py PACK STEM.TARGET.SUFFIX...

Compresses the code objects of a routine as one, since those of a vendor's targets are much alike.
backends/runtime/stream/code_object.cpp reads the pack: three sizes, a row for each target, and xz.
"""

import lzma
import struct
import sys
from pathlib import Path

pack, *paths = map(Path, sys.argv[1:])
rows, codes = b"", b""
for path in paths:
    code = path.read_bytes()
    rows += struct.pack("=24sQQ", path.name.split(".")[1].encode(), len(codes), len(code))
    codes += code
filters = [{"id": lzma.FILTER_LZMA2, "preset": 5, "dict_size": max(len(codes), 4096)}]
packed = lzma.compress(codes, check=lzma.CHECK_NONE, filters=filters)
pack.write_bytes(struct.pack("=QQQ", len(paths), len(codes), len(packed)) + rows + packed)
