# For opt -passes=rewrite-symbols. frontends/libm/ocml_names.cpp defines the old names.
function:
  source: ^__ocml_(sin|cos|tan|sincos|exp|exp2|exp10|log|log2|log10|pow)_f32$
  transform: __ocml_accurate_\1_f32
