; Each path returns one of the two stored numbers. OpenMP's optimiser misses one of the select's
; offsets, and drops that store.
define i32 @either(i1 %selects, i1 %first) {
entry:
  %triple = alloca [3 x i32]
  %a = getelementptr i8, ptr %triple, i64 4
  %b = getelementptr i8, ptr %triple, i64 8
  store i32 1111, ptr %a
  store i32 2222, ptr %b
  store i32 3333, ptr %triple
  br i1 %selects, label %select, label %join
select:
  %chosen = select i1 %first, ptr %a, ptr %b
  call void @elsewhere()
  br label %join
join:
  %address = phi ptr [ %chosen, %select ], [ %triple, %entry ]
  %value = load i32, ptr %address
  ret i32 %value
}

declare void @elsewhere()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
