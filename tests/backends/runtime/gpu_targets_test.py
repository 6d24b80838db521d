"""The default targets serve every AMD GPU from gfx90a and gfx1030 on that this CLANG knows."""

import re
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

table = (Path(__file__).parents[3] / "backends/runtime/gpu_targets.hpp").read_text()
patterns = re.findall(r'Built::by_default, "(gfx[^"]+)"', table)
listing = subprocess.run([sys.argv[1], "--target=amdgcn-amd-amdhsa", "-nogpulib",
                          "--print-supported-cpus"], capture_output=True, text=True, check=True)
known = re.findall(r"^\s*(gfx(?:90[a-f]|9[1-9].|10[3-9].|1[1-9]..))$", listing.stderr, re.MULTILINE)
unserved = [gpu for gpu in known if not any(fnmatch(gpu, pattern) for pattern in patterns)]
print(f"known: {known}\nunserved: {unserved}")
sys.exit("gfx1151" not in known or bool(unserved))
