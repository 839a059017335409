func.func private @included_by_others(i32)
