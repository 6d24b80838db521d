"""flang makes three plain loops of matmul, which one thread runs. This sends them to gemm or
gemv (flang_runtime/matmul.cpp). Delete it when flang has gfortran's -fexternal-blas."""

import re

from text import VALUE, Array, Builder, Module, indentation, split

PRECISIONS = {"f32": "s", "f64": "d", "complex<f32>": "c", "complex<f64>": "z"}
BOX = "!fir.box<none>"
STEPS = "declare|designate|load|convert|embox|rebox|box_addr"
# Up to this constant order, flang's loops are unrolled into registers.
LARGEST_IN_REGISTERS = 4


def boxed(new: Builder, variable: Array) -> Array:
    if variable.type.startswith("!fir.box"):
        return variable
    shape = new.shape([new.constant(extent) for extent in variable.extents])
    box = f"!fir.box<{variable.sequence_type}>"
    return Array(new.value(f"fir.embox {variable.value}({shape}) : "
                           f"({variable.type}, !fir.shape<{len(variable.extents)}>) -> {box}"), box)


def erase_if_used_once(module: Module, made: int, expression: str) -> None:
    """flang would evaluate it into a temporary, although only its hlfir.destroy is left."""
    users = module.users(expression, made)
    if len(users) == 2 and "hlfir.destroy" in module.lines[users[1]]:
        module.erase(made)
        module.erase(users[1])


class Operand:
    def __init__(self, module: Module, user: int, new: Builder, given: Array) -> None:
        self.is_transposed = False
        self.release: list[str] = []
        variable = given
        made = module.definition(given.value, user)
        pattern = rf"hlfir\.transpose ({VALUE}) : \((!fir\..*?)\) -> "
        if made is not None and (found := re.search(pattern, module.lines[made])):
            variable, self.is_transposed = Array(*found.groups()), True
            erase_if_used_once(module, made, given.value)
        elif given.is_expression:
            variable = self._store(new, given)
        self.variable, self.box = variable, boxed(new, variable)

    def _store(self, new: Builder, given: Array) -> Array:
        value, sequence = given.value, given.sequence_type
        shape_type = f"!fir.shape<{len(given.extents)}>"
        shape = new.value(f"hlfir.shape_of {value} : ({given.type}) -> {shape_type}")
        address = f"!fir.ref<{sequence}>"
        variable = f"!fir.box<{sequence}>" if "?" in sequence else address
        stored = new.value(f"hlfir.associate {value}({shape}) {{adapt.valuebyref}} : "
                           f"({given.type}, {shape_type}) -> ({variable}, {address}, i1)", 3)
        self.release = [f"hlfir.end_associate {stored}#1, {stored}#2 : {address}, i1"]
        return Array(f"{stored}#0", variable)

    def extent(self, new: Builder, dimension: int) -> list[str]:
        """Empty for a vector."""
        is_matrix = len(self.box.extents) == 2
        return [new.dimension(self.box, dimension ^ self.is_transposed)[0]] if is_matrix else []


def storage_of(module: Module, user: int, value: str) -> tuple[str, bool]:
    """The variable that a part belongs to, and whether others may share its memory."""
    is_shared = False
    while (made := module.definition(value, user)) is not None:
        line = module.lines[made]
        is_shared |= bool(re.search(r"!fir\.ptr|\b(pointer|target)\b| storage\(", line))
        if found := re.search(r"fir\.address_of\(@\S+\)", line):
            return found[0], is_shared
        if not (found := re.search(rf"= (?:hl)?fir\.(?:{STEPS}) ({VALUE})", line)):
            return value, is_shared or not re.search(r"= (fir\.alloca|hlfir\.associate) ", line)
        value, user = found[1], made
    return value, is_shared


def may_overlap(module: Module, user: int, one: Array, other: Array) -> bool:
    first, second = (storage_of(module, user, each.value) for each in (one, other))
    return first[0] == second[0] or (first[1] and second[1])


def assignment_of(module: Module, number: int, product: str) -> tuple[int, Array] | None:
    """The line that assigns the whole product, and its variable. Removes the product's last use."""
    users = module.users(product, number)
    pattern = rf"hlfir\.assign {re.escape(product)} to ({VALUE}) : (.*?)(?: loc\(.*)?$"
    if len(users) != 2 or not (found := re.search(pattern, module.lines[users[0]])):
        return None
    if indentation(module.lines[users[0]]) != indentation(module.lines[number]):
        return None
    del module.lines[users[1]]
    return users[0], Array(found[1], split(found[2])[1])


def temporary(new: Builder, sequence: str, extents: list[str]) -> tuple[str, Array]:
    """Its memory, and its box."""
    known = Array("", sequence).extents
    memory = new.value(f"fir.allocmem {sequence}"
                       + "".join(f", {each}" for each, size in zip(extents, known) if size == "?"))
    box = f"!fir.box<{sequence}>"
    types = f"(!fir.heap<{sequence}>, !fir.shape<{len(extents)}>) -> {box}"
    return memory, Array(new.value(f"fir.embox {memory}({new.shape(extents)}) : {types}"), box)


class Product:
    def __init__(self, module: Module, number: int, found: re.Match[str]) -> None:
        self.module, self.new = module, Builder(module.lines[number])
        self.result = Array(found[1], found[5])
        self.a, self.b = (Operand(module, number, self.new, Array(*each))
                          for each in zip(found.group(2, 3), split(found[4])))

    def extents(self) -> list[str]:
        return self.a.extent(self.new, 0) + self.b.extent(self.new, 1)

    def call(self, name: str, c: Array, flags: list[bool], returns: str) -> str:
        """The text of a call to flang_runtime/matmul.cpp."""
        new, function = self.new, f"mgpu_{PRECISIONS[self.result.element]}{name}"
        boxes = [boxed(new, c), self.a.box, self.b.box]
        arguments = [new.convert(each.value, each.type, BOX) for each in boxes]
        arguments += [new.constant(int(flag), "i32") for flag in flags]
        signature = f"({', '.join([BOX] * 3 + ['i32'] * len(flags))}) -> {returns}"
        self.module.declare(function, f"func.func private @{function}{signature}")
        return f"fir.call @{function}({', '.join(arguments)}) : {signature}"

    def compute_into(self, c: Array) -> None:
        name, a, b = "matmul" if len(c.extents) == 2 else "matvec", self.a, self.b
        self.new.add(self.call(name, c, [a.is_transposed, b.is_transposed], "()"),
                     *a.release, *b.release)

    def compute_as_expression(self) -> None:
        new, result = self.new, self.result
        _, c = temporary(new, result.sequence_type, self.extents())
        self.compute_into(c)
        new.add(f"{result.value} = hlfir.as_expr {c.value} move {new.constant(1, 'i1')} : "
                f"({c.type}, i1) -> {result.type}")

    def compute_beside_operands(self, variable: Array) -> None:
        """Through a temporary, which is empty unless the arrays do overlap."""
        new = self.new
        answer = new.value(self.call("matmul_overlaps", variable, [], "i32"))
        overlaps = new.value(f"arith.cmpi ne, {answer}, {new.constant(0, 'i32')} : i32")
        extents = [new.value(f"arith.select {overlaps}, {each}, {new.constant(0)} : index")
                   for each in self.extents()]
        sequence = f"!fir.array<{'?x' * len(extents)}{self.result.element}>"
        memory, spare = temporary(new, sequence, extents)
        box = boxed(new, variable)
        direct = new.convert(box.value, box.type, spare.type)
        chosen = new.value(f"arith.select {overlaps}, {spare.value}, {direct} : {spare.type}")
        self.compute_into(Array(chosen, spare.type))
        new.add(f"fir.if {overlaps} {{",
                f"hlfir.assign {spare.value} to {variable.value} : {spare.type}, {variable.type}",
                "}", f"fir.freemem {memory} : !fir.heap<{sequence}>")


def call_gemm_for_matmul(module: Module) -> None:
    for number, found in module.find(
        rf"({VALUE}) = hlfir\.matmul ({VALUE}) ({VALUE})(?: \{{.*\}})? : \((.*)\) -> (\S+)"
    ):
        arrays = [Array("", each) for each in (*split(found[4]), found[5])]
        elements = {each.element for each in arrays}
        if len(elements) > 1 or not elements <= PRECISIONS.keys():
            continue
        extents = [extent for each in arrays for extent in each.extents]
        if all(extent != "?" and int(extent) <= LARGEST_IN_REGISTERS for extent in extents):
            continue
        product, place = Product(module, number, found), number
        if assignment := assignment_of(module, number, found[1]):
            place, variable = assignment
            if any(may_overlap(module, place, variable, each.variable)
                   for each in (product.a, product.b) if not each.release):
                product.compute_beside_operands(variable)
            else:
                product.compute_into(variable)
        else:
            product.compute_as_expression()
        module.lines[place:place + 1] = product.new.lines
        if place != number:
            del module.lines[number]
