"""The low-precision routines and their public functions. They have no rows in the table."""

from dataclasses import dataclass, field
from enum import Enum

# The C type of a parameter, unless its routine gives another.
TYPES = {
    **dict.fromkeys("layout trans transa transb offsetc a_type b_type c_type".split(), "int "),
    **dict.fromkeys("m n k lda ldb ldc stride_a stride_b stride_c batch_size".split(), "mgpu_int "),
    **dict.fromkeys(("alpha", "beta"), "float "),
    **dict.fromkeys(("a", "b"), "const void *"),
    **dict.fromkeys(("c", "compressed"), "void *"),
    **dict.fromkeys(("oa", "ob"), "char "),
    "oc": "const int *",
    "fusion": "const mgpu_fusion *",
}
EPILOGUE = "void (*epilogue)(float *value, mgpu_int row, mgpu_int col, void *context)"


class Form(Enum):
    FORTRAN = "fortran"
    C = "c"
    STREAM = "stream"
    WAVE = "wave"
    TEAM = "team"
    GRID = "grid"


@dataclass(frozen=True)
class Routine:
    name: str
    does: str
    parameters: str
    # C++ values of the call's members, where they are not those of the parameters.
    members: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    is_standard: bool = False  # with a name cblas_NAME, and not mgpu_NAME
    has_fortran_names: bool = False
    in_kernels: bool = True
    call: str = "MatmulCall"
    has_info: bool = False

    @property
    def functions(self) -> list["Function"]:
        names = {f"{'cblas' if self.is_standard else 'mgpu'}_{self.name}": Form.C}
        if self.has_fortran_names:
            names |= dict.fromkeys((f"{self.name}_", self.name), Form.FORTRAN)
        forms = [Form.STREAM, *([Form.WAVE, Form.TEAM] if self.in_kernels else [])]
        forms += [Form.GRID] if self.name == "matmul" else []
        names |= {f"mgpu_{form.value}_{self.name}": form for form in forms}
        return [Function(self, name, form) for name, form in names.items()]


@dataclass(frozen=True)
class Function:
    routine: Routine
    name: str
    form: Form

    @property
    def in_kernels(self) -> bool:
        return self.routine.in_kernels and self.form is not Form.STREAM

    @property
    def returns_status(self) -> bool:
        return self.form is Form.STREAM or not (self.routine.is_standard or self.form is Form.GRID)

    @property
    def parameters(self) -> dict[str, str]:
        """Those of the routine, with their C types."""
        own = {each: (TYPES | self.routine.types)[each] for each in self.routine.parameters.split()}
        if self.form is not Form.FORTRAN:
            return own
        return {
            name: kind if "*" in kind else f"const {'char ' if 'trans' in name else kind}*"
            for name, kind in own.items() if name != "layout"
        }

    def prototype(self, defining: bool = False) -> str:
        kept = "MGPU_NOT_KEPT " if defining and self.form is not Form.STREAM else ""
        listed = [f"{kept * ('*' in kind)}{kind}{name}" for name, kind in self.parameters.items()]
        if self.form is Form.STREAM:
            listed = ["void *stream", *listed, *["mgpu_int *info"] * self.routine.has_info]
        listed += [EPILOGUE, "void *context"] if self.form is Form.GRID else []
        listed += ["size_t", "size_t"] if defining and self.form is Form.FORTRAN else []
        return f"{'mgpu_int' if self.returns_status else 'void'} {self.name}({', '.join(listed)})"


GEMM = "layout transa transb m n k alpha a lda b ldb beta c ldc"
BITS = "unsigned short "


def gemm_of(name: str, factors: str, has_fortran_names: bool = False) -> Routine:
    return Routine(
        name, f"C = alpha op(A) op(B) + beta C, for A and B in {factors} and C in float", GEMM,
        {"a_type": f"MGPU_{factors.upper()}", "b_type": f"MGPU_{factors.upper()}",
         "c_type": "MGPU_FLOAT"},
        {"a": f"const {BITS}*", "b": f"const {BITS}*", "c": "float *"},
        is_standard=True, has_fortran_names=has_fortran_names,
    )


def pattern_job(job: str, does: str, last: str = "") -> Routine:
    return Routine(
        f"sparse24_{job}", does, f"layout trans m k a a_type lda {last}",
        {"job": f"Sparse24::Job::{job}"}, {"a": "void *"} if job == "prune" else {},
        in_kernels=False, call="Sparse24Call", has_info=job != "prune",
    )


ROUTINES = [
    Routine(
        "matmul", "C = alpha op(A) op(B) + beta C in low precision, with what `fusion` adds",
        "layout transa transb m n k alpha a a_type lda b b_type ldb beta c c_type ldc fusion",
    ),
    Routine(
        "matmul_batch_strided", "matmul for problems that lie evenly apart",
        "layout transa transb m n k alpha a a_type lda stride_a b b_type ldb stride_b beta c "
        "c_type ldc stride_c batch_size fusion", in_kernels=False,
    ),
    gemm_of("sbgemm", "bfloat16", has_fortran_names=True),
    gemm_of("shgemm", "half", has_fortran_names=True),
    gemm_of("gemm_bf16bf16f32", "bfloat16"),
    gemm_of("gemm_f16f16f32", "half"),
    Routine(
        "hgemm", "C = alpha op(A) op(B) + beta C, all in half", GEMM,
        dict.fromkeys(("a_type", "b_type", "c_type"), "MGPU_HALF")
        | {"alpha": "from_half(alpha)", "beta": "from_half(beta)"},
        {"alpha": BITS, "a": f"const {BITS}*", "b": f"const {BITS}*", "beta": BITS,
         "c": f"{BITS}*"},
        is_standard=True,
    ),
    Routine(
        "gemm_s8u8s32",
        "C = alpha (op(A) + oa) (op(B) + ob) + beta C + oc. By columns, A is signed and B "
        "unsigned, and by rows it is the other way round",
        "layout transa transb offsetc m n k alpha a lda oa b ldb ob beta c ldc oc",
        {"a_type": "layout == MGPU_ROW_MAJOR ? MGPU_UINT8 : MGPU_INT8",
         "b_type": "layout == MGPU_ROW_MAJOR ? MGPU_INT8 : MGPU_UINT8", "c_type": "MGPU_INT32"},
        {"c": "int *"}, is_standard=True,
    ),
    pattern_job("prune", "Keeps the two largest of each four elements in the rows of op(A)"),
    pattern_job("check", "Gives 0 if op(A) is 2:4 sparse, and else its first row that is not"),
    pattern_job("compress", "Compresses op(A), with the info of sparse24_check", "compressed"),
    Routine(
        "sparse24_matmul", "matmul for a compressed A",
        "layout transb m n k alpha a a_type b b_type ldb beta c c_type ldc fusion",
        {"is_compressed": "true"}, in_kernels=False,
    ),
]
# Of frontends/matmul/helpers.hpp.
HELPERS = {
    "float mgpu_load(const void *array, int type, size_t index)": "An element as a float.",
    "void mgpu_store(void *array, int type, size_t index, float value)":
        "Rounds a float to an element, as matmul does.",
    "size_t mgpu_sparse24_bytes(mgpu_int m, mgpu_int k, int a_type)":
        "The size of a compressed matrix, or 0 for a bad argument.",
}
