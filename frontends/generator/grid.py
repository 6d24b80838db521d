"""The public functions of gemm's grid form. See frontends/in_kernel/grid_caller.hpp."""

from dataclasses import dataclass

from sources import source
from spellings import Form, Function
from table import Routine


@dataclass(frozen=True)
class GridFunction(Function):
    @property
    def parameters(self) -> list[str]:
        value = f"{self.c_element('T')} *value"
        epilogue = f"void (*epilogue)({value}, mgpu_int row, mgpu_int col, void *context)"
        return [*super().parameters, epilogue, "void *context"]

    def definition(self, on_host: bool) -> str:
        caller = f"GridCaller caller({self.spelling})"
        return self.define("MGPU_ENTRY", caller, "caller.call(call, epilogue, context)")


def grid_functions(routines: list[Routine]) -> list[Function]:
    products = [routine for routine in routines if routine.row.key == "gemm"]
    return [GridFunction(routine, f"mgpu_grid_{routine.name}", Form.C) for routine in products]


def grid_source(routines: list[Routine]) -> str:
    definitions = [function.definition(on_host=False) for function in grid_functions(routines)]
    return source(["frontends/in_kernel/grid_caller.hpp", "calls/gemm.hpp"], "\n".join(definitions))
