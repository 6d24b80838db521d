# Makes each kernel of a PTX file wait for the stream's earlier kernels by itself, so that its launch
# can overlap them (programmatic dependent launch). Most PTX is compiled once for all of NVIDIA's GPUs,
# and the older ones lack the instruction, so the sources cannot hold it.
s/^\.target sm_.*/.target sm_90/
/^\.visible \.entry/,/^{/s/^{/{ griddepcontrol.wait;/
