"""Compares the module, as gfortran reads it, with the C headers beside it in the given folder."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "frontends/generator"))
from matmul.signatures import ROUTINES  # noqa: E402

INCLUDE = Path(sys.argv.pop(1))
SAME = {
    "mgpu_int": "long", "mgpu_int64": "long", "int64_t": "long",
    "__GFORTRAN_FLOAT_COMPLEX": "float_Complex", "__GFORTRAN_DOUBLE_COMPLEX": "double_Complex",
}


def type_of(declaration):
    """Without its name. C's headers have void for complex arrays, and gfortran for addresses."""
    text = re.sub(r"\w+$|const|__extension__|MGPU_ANYWHERE", "", declaration.strip())
    text = "".join(SAME.get(word, word) for word in re.findall(r"\w+|\*", text))
    return re.sub(r"\w+_Complex\*|\w+\*\*", "void*", text)


def prototypes(text):
    found = re.findall(r"^([\w ]+?)(\w+) ?\(([^)]*)\);", text, re.MULTILINE)
    return {
        name: [type_of(result + name), *map(type_of, parameters.split(","))]
        for result, name, parameters in found
    }


class Module(unittest.TestCase):
    def test_each_interface_matches_its_c_prototype(self):
        # With 8-byte integers, which tell sizes from options.
        with tempfile.TemporaryDirectory() as folder:
            command = ["gfortran", "-DMGPU_ILP64", "-fsyntax-only", "-Wall", "-Werror",
                       "-std=f2018"]
            subprocess.check_call([*command, INCLUDE / "mgpu.F90"], cwd=folder)
            # gfortran prints no prototype with an assumed type, which is passed as an address.
            Path(folder, "mgpu.F90").write_text(re.sub(
                r"type\(\*\), dimension\(\*\), intent\(\w+\)", "type(c_ptr), value",
                (INCLUDE / "mgpu.F90").read_text()))
            fortran = prototypes(subprocess.check_output(
                [*command, "-fc-prototypes", "mgpu.F90"], cwd=folder, text=True))
        own = prototypes((INCLUDE / "mgpu.h").read_text())
        own = {name: own[name] for name in own if re.match("mgpu_(wave|team|stream)_", name)}
        standard = prototypes((INCLUDE / "mgpu_standard.h").read_text())
        routines = [name.removeprefix("mgpu_stream_") for name in own if "_stream_" in name]
        self.assertLessEqual({"dgetrf", "zheev_batch_strided", "sgemm_batch"}, set(routines))
        # In low precision, only matmul and the 2:4 routines are in the module.
        narrow = {routine.name: routine for routine in ROUTINES}
        expected = {each: standard[each] for each in routines if each not in narrow}
        for name, types in own.items():
            routine = narrow.get(name.split("_", 2)[2])
            if not routine or not routine.is_standard:
                expected[name] = types
        self.assertIn("mgpu_stream_sparse24_compress", expected)
        for name, types in expected.items():
            self.assertEqual(fortran.get(name), types, name)


if __name__ == "__main__":
    unittest.main()
