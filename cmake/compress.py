"""Writes a code object as backends/runtime/stream.cpp reads it: both sizes, then zlib's bytes."""

import struct
import sys
import zlib

with open(sys.argv[1], "rb") as source, open(sys.argv[2], "wb") as output:
    code = source.read()
    packed = zlib.compress(code, level=9)
    output.write(struct.pack("=QQ", len(code), len(packed)) + packed)
