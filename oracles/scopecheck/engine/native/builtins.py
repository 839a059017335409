"""The functions that the harness defines where a program only declares them, in LLVM IR."""

_TASK_DELAY_MICROSECONDS = 150

BUILT_IN = {
    "__scopefuzz_yield": """void @__scopefuzz_yield() {
  %left = atomicrmw sub ptr @__scopefuzz_yields, i64 1 monotonic
  %some = icmp sgt i64 %left, 0
  br i1 %some, label %yield, label %done
yield:
  call i32 @__scopefuzz_libc_sched_yield()
  br label %done
done:
  ret void
}""",
    "__scopefuzz_delay": f"""void @__scopefuzz_delay() {{
  call i32 @__scopefuzz_libc_usleep(i32 {_TASK_DELAY_MICROSECONDS})
  ret void
}}""",
    "malloc": """ptr @malloc(i64 %size) {
  atomicrmw add ptr @__scopefuzz_heap, i64 1 monotonic
  %block = call ptr @__scopefuzz_libc_malloc(i64 %size)
  call void @__scopefuzz_fill_with_garbage(ptr %block, i64 %size)
  ret ptr %block
}""",
    # Older releases of libgcc lack it. The conversion to an integer raises the inexact flag.
    "__truncsfbf2": """bfloat @__truncsfbf2(float %real) {
  %bits = bitcast float %real to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %half = add i32 %odd, 32767
  %raised = add i32 %bits, %half
  %rounded = lshr i32 %raised, 16
  %is.nan = fcmp uno float %real, %real
  %chosen = select i1 %is.nan, i32 32704, i32 %rounded
  %low = trunc i32 %bits to i16
  %is.exact = icmp eq i16 %low, 0
  %probe = select i1 %is.exact, float 0.0, float 0.5
  %whole = fptosi float %probe to i32
  %sink = alloca i32
  store volatile i32 %whole, ptr %sink
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}""",
    "calloc": """ptr @calloc(i64 %count, i64 %size) {
  %bytes = mul i64 %count, %size
  atomicrmw add ptr @__scopefuzz_heap, i64 1 monotonic
  %block = call ptr @__scopefuzz_libc_malloc(i64 %bytes)
  call void @llvm.memset.p0.i64(ptr %block, i8 0, i64 %bytes, i1 false)
  ret ptr %block
}""",
    # An unranked memref is a rank and the address of a descriptor.
    "memrefCopy": """void @memrefCopy(i64 %size, ptr %from, ptr %to) {
entry:
  %rank = load i64, ptr %from
  %from.at = getelementptr ptr, ptr %from, i64 1
  %to.at = getelementptr ptr, ptr %to, i64 1
  %a = load ptr, ptr %from.at
  %b = load ptr, ptr %to.at
  %a.head = load {ptr, ptr, i64}, ptr %a
  %b.head = load {ptr, ptr, i64}, ptr %b
  %a.base = extractvalue {ptr, ptr, i64} %a.head, 1
  %b.base = extractvalue {ptr, ptr, i64} %b.head, 1
  %a.start = extractvalue {ptr, ptr, i64} %a.head, 2
  %b.start = extractvalue {ptr, ptr, i64} %b.head, 2
  %sizes = getelementptr i64, ptr %a, i64 3
  %b.sizes = getelementptr i64, ptr %b, i64 3
  %a.strides = getelementptr i64, ptr %sizes, i64 %rank
  %b.strides = getelementptr i64, ptr %b.sizes, i64 %rank
  br label %element
element:
  %number = phi i64 [0, %entry], [%following, %copy]
  br label %axis
axis:
  %at = phi i64 [0, %element], [%next, %digit]
  %rest = phi i64 [%number, %element], [%left, %digit]
  %a.offset = phi i64 [%a.start, %element], [%a.sum, %digit]
  %b.offset = phi i64 [%b.start, %element], [%b.sum, %digit]
  %more = icmp ult i64 %at, %rank
  br i1 %more, label %extent, label %placed
extent:
  %count.at = getelementptr i64, ptr %sizes, i64 %at
  %count = load i64, ptr %count.at
  %empty = icmp eq i64 %count, 0
  br i1 %empty, label %done, label %digit
digit:
  %index = urem i64 %rest, %count
  %left = udiv i64 %rest, %count
  %a.stride.at = getelementptr i64, ptr %a.strides, i64 %at
  %b.stride.at = getelementptr i64, ptr %b.strides, i64 %at
  %a.stride = load i64, ptr %a.stride.at
  %b.stride = load i64, ptr %b.stride.at
  %a.step = mul i64 %index, %a.stride
  %b.step = mul i64 %index, %b.stride
  %a.sum = add i64 %a.offset, %a.step
  %b.sum = add i64 %b.offset, %b.step
  %next = add i64 %at, 1
  br label %axis
placed:
  %within = icmp eq i64 %rest, 0
  br i1 %within, label %copy, label %done
copy:
  %a.bytes = mul i64 %a.offset, %size
  %b.bytes = mul i64 %b.offset, %size
  %source = getelementptr i8, ptr %a.base, i64 %a.bytes
  %target = getelementptr i8, ptr %b.base, i64 %b.bytes
  call void @llvm.memmove.p0.p0.i64(ptr %target, ptr %source, i64 %size, i1 false)
  %following = add i64 %number, 1
  br label %element
done:
  ret void
}
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)""",
    "free": """void @free(ptr %block) {
  %real = icmp ne ptr %block, null
  %one = zext i1 %real to i64
  atomicrmw sub ptr @__scopefuzz_heap, i64 %one monotonic
  call void @__scopefuzz_libc_free(ptr %block)
  ret void
}""",
}
