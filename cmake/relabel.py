"""usage: relabel.py GFX1250.elf GFX1251.elf

Copies a code object for gfx1250 as one for gfx1251. LLVM 22 makes the same instructions for both,
so only the processor's number and name differ. tests/backends/amdgpu/code_test.py checks that.
"""

import sys
from pathlib import Path

E_FLAGS, MACH_GFX1251 = 48, 0x5A  # the number is the low byte of that field of the ELF header

code = bytearray(Path(sys.argv[1]).read_bytes().replace(b"amdhsa--gfx1250", b"amdhsa--gfx1251"))
code[E_FLAGS] = MACH_GFX1251
Path(sys.argv[2]).write_bytes(code)
