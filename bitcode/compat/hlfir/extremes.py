"""maxval, maxloc and their kin read an expression's first element before their loop. An expression
with two readers gets a temporary, and with a mask it has one reader. Delete this when flang's
InlineElementals pass takes two."""

from text import VALUE, Builder, Module


def mask_extremes(module: Module) -> None:
    reduction = rf"({VALUE} = hlfir\.m(?:ax|in)(?:val|loc) {VALUE}(?: dim {VALUE})?)"
    for number, found in module.find(
        reduction + r"( \{.*\})? : \((!hlfir\.expr<[?\dx]+f\d+>.*?)\)( -> .*?)(?: loc\(.*)?$"
    ):
        operation, attributes, types, result = found.groups("")
        new = Builder(module.lines[number])
        mask = new.convert(new.constant(1, "i1"), "i1", "!fir.logical<4>")
        new.add(f"{operation} mask {mask}{attributes} : ({types}, !fir.logical<4>){result}")
        module.lines[number:number + 1] = new.lines
