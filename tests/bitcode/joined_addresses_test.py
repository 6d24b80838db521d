"""No body has what bitcode/compat/joined_addresses.cpp repairs: LLVM, PROGRAMS and IMAGES.

A link without the plugin relies on that.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

LLVM, PROGRAMS, IMAGES = map(Path, sys.argv[1:])
NAME = r"(%[\w.]+)"


def joins_twice(function):
    """Whether an address in an operation or a local passes a select or a phi, and then a phi."""
    own = {*re.findall(rf"dereferenceable\(\d+\)[^,%]* {NAME}", function.partition("\n")[0])}
    own |= {*re.findall(rf"{NAME} = alloca", function)}
    steps = {name: (base, rest) for name, base, rest in re.findall(
        rf"{NAME} = (?:getelementptr .*?,|addrspacecast) ptr[^%@\n]* {NAME}(.*)", function)}

    def place_of(pointer, offset=""):
        base, step = steps.get(pointer, (None, ""))
        return place_of(base, step + offset) if base else (pointer, offset)

    def sources(pattern, operand):
        return {name: {*map(place_of, re.findall(operand, rest))}
                for name, rest in re.findall(rf"{NAME} = {pattern}(.*)", function)}

    phis = sources("phi ptr", rf"\[ {NAME},")
    joins = phis | sources("select i1 [^,]+, ptr", NAME)

    def origins(join):
        found, due = set(), {(join, "")}
        while due := set().union(*(joins.get(base, ()) for base, _ in due)) - found:
            found |= due
        return found

    def has_several_offsets(join):  # the optimiser gives up on a loop's phi
        bases = [base for base, _ in origins(join)]
        offsets = {offset for base, offset in origins(join) if offset or base in own}
        return join not in bases and own & {*bases} and len(offsets) > 1

    return any(has_several_offsets(phi) and any(has_several_offsets(base) for base, _ in phis[phi])
               for phi in phis)


def exposed_functions(text):
    functions = re.findall(r"^define.*?^}", text, re.S | re.M)
    return [function.partition("\n")[0] for function in functions if joins_twice(function)]


class Bodies(unittest.TestCase):
    def test_the_fault_is_recognised(self):
        self.assertTrue(exposed_functions((PROGRAMS / "joined_addresses.ll").read_text()))

    def test_none_has_it(self):
        paths = list(IMAGES.glob("*_group.*.bc"))
        self.assertTrue(paths)
        for path in paths:
            text = subprocess.check_output([LLVM / "bin/llvm-dis", path, "-o", "-"], text=True)
            self.assertEqual(exposed_functions(text), [], path.name)


unittest.main(argv=sys.argv[:1])
