"""The low-precision routines in the Fortran module."""

from collections.abc import Iterator

from matmul.signatures import ROUTINES, Form, Function

# As in mgpu/matmul_types.h: the first value, and the names after MGPU_.
CONSTANTS = (
    (201, "FLOAT TF32 HALF BFLOAT16 E4M3 E5M2 E4M3_FNUZ E5M2_FNUZ INT8 UINT8 INT32"),
    (0, "PER_TENSOR PER_ROW PER_COLUMN"),
    (0, "NO_ACTIVATION RELU GELU SILU"),
)
DECLARATIONS = """\
type, bind(C), public :: mgpu_values
  type(c_ptr) :: data = c_null_ptr
  integer(c_int) :: per = 0, stride = 0
end type
type, bind(C), public :: mgpu_fusion
  type(mgpu_values) :: a_scale, b_scale, bias, c_scale
  integer(c_int) :: activation = 0
end type"""
ATTRIBUTES = {
    "int": "integer(c_int), value",
    "mgpu_int": "integer(mgpu_int), value",
    "size_t": "integer(c_size_t), value",
    "float": "real(c_float), value",
    "const void *": "type(*), dimension(*), intent(in)",
    "void *": "type(*), dimension(*), intent(inout)",
    "const mgpu_fusion *": "type(mgpu_fusion), intent(in), optional",
    "mgpu_int *": "integer(mgpu_int), intent(out)",
    "stream": "type(c_ptr), value",
}
HELPERS = (
    ("mgpu_load", "real(c_float)", {"array": "const void *", "type": "int", "index": "size_t"}),
    ("mgpu_store", "", {"array": "void *", "type": "int", "index": "size_t", "value": "float"}),
    ("mgpu_sparse24_bytes", "integer(c_size_t)",
     {"m": "mgpu_int", "k": "mgpu_int", "a_type": "int"}),
)


def interface(name: str, result: str, parameters: dict[str, str]) -> Iterator[str]:
    kind = "function" if result else "subroutine"
    yield f'{kind} {name}({", ".join(parameters)}) bind(C, name="{name}")'
    yield "  import"
    yield from (f"  {ATTRIBUTES[c.strip()]} :: {dummy}" for dummy, c in parameters.items())
    yield from [f"  {result} :: {name}"] if result else []
    yield f"end {kind}"


def dummies_of(function: Function) -> dict[str, str]:
    if function.form is not Form.STREAM:
        return function.parameters
    info = {"info": "mgpu_int *"} if function.routine.has_info else {}
    return {"stream": "stream"} | function.parameters | info


def matmul_interfaces() -> list[str]:
    """The standard names need none."""
    procedures = [
        (each.name, "integer(mgpu_int)", dummies_of(each))
        for routine in ROUTINES for each in routine.functions
        if not routine.is_standard and each.form is not Form.GRID
    ]
    procedures += HELPERS
    return [
        *("integer(c_int), parameter, public :: "
          + ", ".join(f"MGPU_{name} = {value}" for value, name in enumerate(names.split(), first))
          for first, names in CONSTANTS),
        *DECLARATIONS.splitlines(),
        *(f"public :: {name}" for name, _, _ in procedures),
        "interface", *(line for each in procedures for line in interface(*each)), "end interface",
    ]
