"""No kernel in this FOLDER has a pattern that ptxas gets wrong from sm_90 on.

It fuses two integer maxima or minima into one instruction, and then drops the negation of an
operand (pytorch issue 190973). They stay apart if the first result has another use.
"""

import re
import sys
from collections import Counter
from pathlib import Path

NEGATION = re.compile(r"neg\.s32\s+(%r\d+)")
EXTREME = re.compile(r"((?:min|max)\.[su]32)\s+(%r\d+), (\S+), (\S+);")


def has_pattern(code):
    negated, mentions = set(NEGATION.findall(code)), Counter(re.findall(r"%r\d+", code))
    extremes = EXTREME.findall(code)
    fusable = {(kind, to): inputs for kind, to, *inputs in extremes if mentions[to] == 2}
    return any(negated & {*inputs, *fusable[kind, each]}
               for kind, _, *inputs in extremes for each in inputs if (kind, each) in fusable)


assert has_pattern("neg.s32 %r2, %r1; max.s32 %r4, %r3, %r2; max.s32 %r6, %r4, %r5;")
kernels = [(code.partition("(")[0], code) for path in Path(sys.argv[1]).glob("mgpu_*.ptx")
           for code in path.read_text().split(".entry ")[1:]]
at_risk = sorted({name for name, code in kernels if has_pattern(code)})
print(f"{len(kernels)} kernels; with the pattern: {at_risk}")
sys.exit(not kernels or bool(at_risk))
