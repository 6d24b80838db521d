; LLVM 22's code generator would hoist a pointer's step out of its branch.
target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @branches(ptr addrspace(1) %p) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %first, label %other

first:
  store volatile i32 1, ptr addrspace(1) %p
  %short_step = getelementptr i8, ptr addrspace(1) %p, i64 64
  br label %merge

other:
  store volatile i64 2, ptr addrspace(1) %p
  %long_step = getelementptr i8, ptr addrspace(1) %p, i64 128
  br label %merge

merge:
  %next = phi ptr addrspace(1) [ %short_step, %first ], [ %long_step, %other ]
  store volatile ptr addrspace(1) %next, ptr addrspace(1) %p
  ret void
}
