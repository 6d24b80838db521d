"""Compresses each code object, NAME.SUFFIX, into NAME.

The format is what backends/runtime/stream/code_object.cpp reads: both sizes, then zlib's bytes.
"""

import struct
import sys
import zlib

for path in sys.argv[1:]:
    with open(path, "rb") as source, open(path.rpartition(".")[0], "wb") as output:
        code = source.read()
        packed = zlib.compress(code, level=9)
        output.write(struct.pack("=QQ", len(code), len(packed)) + packed)
