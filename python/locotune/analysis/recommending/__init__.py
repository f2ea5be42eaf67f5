"""`recommend`, its search, its answer and its report."""
