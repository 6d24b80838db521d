"""usage: hlfir host|device FILE. Rewrites flang's high-level IR, and says if it changed."""

import sys
from pathlib import Path

from block_arguments import load_descriptors
from extremes import mask_extremes
from loop_barriers import add_loop_barriers
from norms import fuse_norms
from products import call_gemm_for_matmul
from sections import pass_sections
from text import Module

side, path = sys.argv[1], Path(sys.argv[2])
original = path.read_text()
module = Module(original)
pass_sections(module)
if side == "device":
    call_gemm_for_matmul(module)
    mask_extremes(module)
    fuse_norms(module)
    add_loop_barriers(module)
if module.text() != original:
    load_descriptors(module)
    path.write_text(module.text())
    print("changed")
