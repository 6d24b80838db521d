"""Faults of LLVM's AMD back end that no run would show reliably: BUILD LLVM LINKER TARGET..."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD, LLVM, LINKER, *TARGETS = sys.argv[1:]
IMAGES = Path(BUILD, "images")

# A write-back of the cache, and the instruction that waits for it.
WAITS = {
    "buffer_wbl2": re.compile(r"s_waitcnt .*vmcnt\(0\)"),
    "global_wb": re.compile(r"s_wait_storecnt(_dscnt)? 0x0"),
}
# These publish, or leave the straight line in which the wait must come.
TOO_LATE = re.compile(r"(global|flat|buffer)_(atomic|store)|s_(c?branch|barrier|endpgm|setpc)")
FLOAT_ATOMIC = re.compile(r"_atomic_\w+_b?f(?:16|32|64)")
# Wide loads right after the barrier, and then matrix instructions with no wait for them.
PIPELINED = re.compile(r"s_barrier(?:(?!v_mfma|s_cbranch).)*global_load_dwordx4"
                       r"(?:(?:(?!vmcnt|s_cbranch|v_mfma).)*v_mfma){8}", re.S)
# In LLVM's IR.
ORDER = re.compile(r" (?:release|acq_rel|seq_cst)(?:,| \w+,|\n)")
WITHIN_BLOCK = re.compile(r'syncscope\("(wavefront|workgroup)')


def tool(name, *arguments):
    return subprocess.check_output([Path(LLVM, "bin", name), *arguments], text=True)


# Each of the next two starts its tool once, since that takes longer than most files do.
def disassemblies(target):
    paths = sorted(IMAGES.glob(f"mgpu_*.{target}.elf"))
    listing = tool("llvm-objdump", "-d", "--no-show-raw-insn", *paths)
    return zip(paths, listing.split("file format")[1:], strict=True)


def modules(target):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in IMAGES.glob(f"*.{target}.bc"):
            (folder / path.name).symlink_to(path.resolve())
        if links := list(folder.iterdir()):
            tool("llvm-dis", *links)
        for path in folder.glob("*.ll"):
            yield path.stem, path.read_text()


def are_waited_for(code):
    """An answer for each write-back."""
    for write_back, wait in WAITS.items():
        for match in re.finditer(write_back, code):
            end = TOO_LATE.search(code, match.end()).start()
            yield bool(wait.search(code, match.end(), end))


class CodeObjects(unittest.TestCase):
    def check(self, target):
        releases, sums = 0, 0
        for path, code in disassemblies(target):
            if path.name.startswith("mgpu_dgemm.") and target in ("gfx90a", "gfx942", "gfx950"):
                with self.subTest("gemm's loads are in flight beside its matrix instructions"):
                    self.assertRegex(code, PIPELINED)
            if path.name[6:].startswith(("gemm.", "csrmv.", "getrf.")):
                with self.subTest("arrays are known to be in global memory", file=path.name):
                    self.assertNotRegex(code, "flat_(load|store)")
            if "v_mfma" in code and target != "gfx908":  # whose MFMA has no other registers
                with self.subTest("sums stay in their registers", file=path.name):
                    self.assertNotIn("v_accvgpr", code)
            with self.subTest("a release waits for its write-back", file=path.name):
                answers = list(are_waited_for(code))
                releases += len(answers)
                self.assertEqual(answers.count(False), 0)
            with self.subTest("sums reach fine-grained memory", file=path.name):
                if target in ("gfx942", "gfx950"):
                    sums += "_atomic_add_f" in code
                else:
                    sums += "_atomic_cmpswap" in code
                    self.assertEqual(set(FLOAT_ATOMIC.findall(code)), set())
            # dbranch's kernels are a few scalar instructions, with no hazard to wait for.
            if target.startswith(("gfx120", "gfx12-")) and "_dbranch." not in path.name:
                with self.subTest("gfx12 code has its hazard waits", file=path.name):
                    self.assertIn("s_wait_alu", code)
        self.assertGreater(sums, 0)
        if target in ("gfx942", "gfx950"):
            self.assertGreater(releases, 0)

    def test_each_target(self):
        for target in TARGETS:
            with self.subTest(target=target):
                self.check(target)

    @unittest.skipUnless({"gfx1250", "gfx1251"} <= set(TARGETS), "gfx1251's code is not relabelled")
    def test_gfx1251_s_relabelled_code_is_what_llvm_makes(self):
        flags = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1251", "-O2", "-w", "-nogpulib", "-c",
                 "-mcode-object-version=5", "-Xclang", "-disable-llvm-passes", "-x", "ir",
                 f"-fplugin={BUILD}/bitcode/libmgpu_else_hoisting.so"]
        for name in ("dgemm", "zgetrf", "dsums", "scsrmv", "dtiles"):
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                compiled, linked = Path(folder, "code.o"), Path(folder, "code.elf")
                tool("clang", *flags, IMAGES / f"mgpu_{name}.gfx1030.ir", "-o", compiled)
                subprocess.check_call([LINKER, "-shared", "--discard-all", compiled, "-o", linked])
                relabelled = IMAGES / f"mgpu_{name}.gfx1251.elf"
                self.assertTrue(linked.read_bytes() == relabelled.read_bytes())


class Bitcode(unittest.TestCase):
    def test_a_release_beyond_the_block_brings_its_own_wait(self):
        """The user's link makes this code, with an LLVM that may drop the wait."""
        releases = 0
        for target in ["amdgpu", *TARGETS]:
            for name, text in modules(target):
                for order in ORDER.finditer(text):
                    start = text.rindex("\n", 0, order.start()) + 1
                    line, following = text[start:start + 1000].splitlines()[:2]
                    if not WITHIN_BLOCK.search(line):
                        releases += 1
                        self.assertIn("fence", line, name)
                        self.assertIn("s_waitcnt vmcnt(0)", following, name)
        self.assertGreater(releases, 0)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
