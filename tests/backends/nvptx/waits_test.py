"""Each kernel for sm_90 in this FOLDER starts by waiting for earlier ones, which it may overlap."""

import re
import sys
from pathlib import Path

kernels = {
    name: start
    for code in Path(sys.argv[1]).glob("*.sm_90.elf")
    for name, start in re.findall(r"\.entry (\w+)[^{]*\{(.*)", Path(f"{code}.ptx").read_text())
}
hasty = [name for name, start in kernels.items() if start.strip() != "griddepcontrol.wait;"]
print(f"{len(kernels)} kernels; without the wait: {hasty}")
sys.exit(not kernels or bool(hasty))
